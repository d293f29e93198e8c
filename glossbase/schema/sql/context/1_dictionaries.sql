-- Looking words up in the dictionaries.

CREATE OR REPLACE FUNCTION entries(r resources, term text, from_lang text)
RETURNS TABLE (key text, target text, pos text, weight real, probability real, back_probability real,
               headword boolean, standing smallint, dictionary int, senses int[],
               source_frequency real, target_frequency real)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT t.key, t.target, t.pos, t.weight, t.probability, t.back_probability, t.headword,
           t.standing, d, t.senses, t.source_frequency, t.target_frequency
    FROM unnest((r).dictionaries) d,
         LATERAL (SELECT t.key, t.target, t.pos, t.weight, t.probability, t.back_probability, t.headword,
                         t.standing, t.senses, t.source_frequency, t.target_frequency
                  FROM translation t WHERE t.dictionary_id = d AND t.source = term AND t.lang = from_lang OFFSET 0) t;
END;
COMMENT ON FUNCTION entries IS 'A folded term''s translations in all the dictionaries';

CREATE OR REPLACE FUNCTION is_stop_word(r resources, form text, of_lang text DEFAULT NULL) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path FROM CURRENT AS $$
BEGIN
    RETURN form IS NULL OR form COLLATE "und-x-icu" !~ '[[:alpha:]]'
        OR EXISTS (SELECT FROM stop_word WHERE dictionary_id = (r.dictionaries || r.glossaries)[1]
                   AND lang = coalesce(of_lang, r.lang) AND key = form);
END $$;
COMMENT ON FUNCTION is_stop_word IS 'Whether a folded token, by default a source one, is a function word or no word at all';

CREATE OR REPLACE FUNCTION with_endings(word text, endings text[]) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN ARRAY(
    SELECT left(word, length(word) - length(endings[i][1])) || endings[i][2]
    FROM generate_subscripts(endings, 1) i WHERE word LIKE '%' || endings[i][1]);
COMMENT ON FUNCTION with_endings IS 'A word under each rule that fits it. A rule is an old ending and a new one';

CREATE OR REPLACE FUNCTION regular_forms(rules language_rules, word text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN word || with_endings(word, (rules).endings);
COMMENT ON FUNCTION regular_forms IS 'A word, and the word with each regular ending';

CREATE OR REPLACE FUNCTION word_forms(rules language_rules, word text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regular_forms(rules, word) || CASE WHEN length(word) > 2 THEN with_endings(word, (rules).further_endings) END;
COMMENT ON FUNCTION word_forms IS 'Its regular forms, also as a verb or an adjective';

CREATE OR REPLACE FUNCTION regular_bases(rules language_rules, word text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN word || ARRAY(
    SELECT left(word, -length((rules).endings[i][2])) || (rules).endings[i][1]
    FROM generate_subscripts((rules).endings, 1) i WHERE word LIKE '_%' || (rules).endings[i][2]);
COMMENT ON FUNCTION regular_bases IS 'A word, and the words that it may be a regular form of';

CREATE OR REPLACE FUNCTION spelt_as_noun(r resources, spelling text)
RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (r).target.capital_nouns AND strpos(spelling, ' ') = 0 AND left(spelling, 1) <> left(fold(spelling), 1);
COMMENT ON FUNCTION spelt_as_noun IS 'Lemmas ignore case, so a capital must tell Wagen from wagen';

CREATE OR REPLACE FUNCTION lookup_spelling(r resources, terms text[], wanted text[]) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
  RETURN (
    SELECT term FROM unnest(terms) WITH ORDINALITY t (term, i), LATERAL (
        SELECT count(*) AS n,
               sum(weight) FILTER (WHERE headword AND pos_fits(pos, wanted)) AS weight
        FROM entries(r, term, r.lang)) e
    ORDER BY e.weight IS NULL, e.n = 0, i > 2, e.weight DESC, i LIMIT 1);
END $$;
COMMENT ON FUNCTION lookup_spelling IS
    'Of a lemma and its form, the one that is more of a headword: meeting, but bank for banks. Else a later term';

CREATE OR REPLACE FUNCTION compound_cuts(rules language_rules, word text) RETURNS TABLE (modifier text, head text)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT left(word, i), substr(word, i + 1) FROM generate_series(3, length(word) - 3) i
    WHERE (rules).compounds AND length(word) <= 60;
END;
COMMENT ON FUNCTION compound_cuts IS 'Each place where a word may be a compound';

CREATE OR REPLACE FUNCTION modifier_stems(rules language_rules, modifier text) RETURNS SETOF text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT modifier || ending FROM unnest(''::text || (rules).dropped) ending
    UNION SELECT left(modifier, -length(link)) FROM unnest((rules).links) link WHERE right(modifier, length(link)) = link;
END;
COMMENT ON FUNCTION modifier_stems IS 'The words that a compound''s first part may be';

CREATE OR REPLACE FUNCTION joining_forms(rules language_rules, modifier text) RETURNS SETOF text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT modifier || link FROM unnest(''::text || (rules).links) link
    UNION ALL SELECT left(modifier, -length(ending)) FROM unnest((rules).dropped) ending
    WHERE modifier LIKE '%' || ending;
END;
COMMENT ON FUNCTION joining_forms IS 'The shapes that a word may take as the first part of a compound';

CREATE OR REPLACE FUNCTION resemblance(one text, other text) RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT 2.0 * count(*) FILTER (WHERE strpos(b, substr(a, i, 2)) > 0) / (length(one) + length(other) + 2)
        FROM translate('^' || one || '$', 'kzyäöüéèêàâçôî', 'cciaoueeeaacoi') a,
             translate('^' || other || '$', 'kzyäöüéèêàâçôî', 'cciaoueeeaacoi') b, generate_series(1, length(a) - 1) i);
COMMENT ON FUNCTION resemblance IS 'Dice''s coefficient over pairs of letters, with letters that loans swap made one';
