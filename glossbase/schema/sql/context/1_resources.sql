-- What a word is translated with.

-- See the class Language in glossbase/lang. Each ending is a pair: what goes, and what comes in its place.
CREATE TYPE language_rules AS (
    endings text[], capital_nouns boolean, compounds boolean, links text[], dropped text[], head_last boolean,
    of_words text[], marked_labels text[]);
-- lang is the source language. Glossaries are among the dictionaries; forbidding are those that forbid a pair.
CREATE TYPE resources AS (
    corpus int, tokens float8, lang text, target_lang text, source language_rules, target language_rules,
    dictionaries int[], glossaries int[], forbidding int[], editions int[], vectors int, lm int,
    memories int[], memory_targets int[], encoding int);

CREATE OR REPLACE FUNCTION rules_of(lang text) RETURNS language_rules LANGUAGE sql STABLE PARALLEL SAFE
RETURN jsonb_populate_record(
    NULL::language_rules, coalesce(shipped_data('language ' || lang), shipped_data('language ')));
COMMENT ON FUNCTION rules_of IS 'A language''s rules, or the defaults';

CREATE OR REPLACE FUNCTION resources_named(
    corpus text, dictionaries text[], glossaries text[] DEFAULT '{}', vectors text DEFAULT NULL, lm text DEFAULT NULL,
    target_lang text DEFAULT NULL, memories text[] DEFAULT '{}', encoding text DEFAULT NULL)
RETURNS resources LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    r resources;
    dictionary text;
    langs text[];
BEGIN
    r.corpus := object_id('corpus', corpus);
    r.tokens := (SELECT summary ->> 'tokens' FROM object WHERE id = r.corpus);
    r.target_lang := coalesce(setting(r.corpus, 'lang'), target_lang);
    FOREACH dictionary IN ARRAY glossaries || dictionaries LOOP
        langs := ARRAY(
            SELECT setting(object_id('dictionary', dictionary), side) FROM unnest('{source,target}'::text[]) side);
        r.lang := coalesce(r.lang, (array_remove(langs, r.target_lang))[1]);
        IF NOT langs @> ARRAY[r.lang, r.target_lang] THEN
            RAISE 'dictionary % is for %, and does not fit the target language % or the other dictionaries',
                quote_literal(dictionary), array_to_string(langs, '-'), r.target_lang;
        END IF;
    END LOOP;
    r.dictionaries := ARRAY(
        SELECT DISTINCT object_id('dictionary', d) FROM unnest(glossaries || dictionaries) d ORDER BY 1);
    r.glossaries := ARRAY(SELECT DISTINCT object_id('dictionary', d) FROM unnest(glossaries) d ORDER BY 1);
    r.forbidding := ARRAY(
        SELECT d FROM unnest(r.dictionaries) d WHERE EXISTS (SELECT FROM forbidden_pair WHERE dictionary_id = d));
    r.editions := ARRAY(SELECT edition FROM object WHERE id = ANY (r.corpus || r.dictionaries) ORDER BY id);
    r.source := rules_of(r.lang);
    r.target := rules_of(r.target_lang);
    r.vectors := object_id('vectors', vectors);
    r.lm := object_id('lm', lm);
    r.encoding := object_id('encoding', encoding);
    r.memories := ARRAY(SELECT object_id('corpus', m || '.' || r.lang) FROM unnest(memories) m);
    r.memory_targets := ARRAY(SELECT object_id('corpus', m || '.' || r.target_lang) FROM unnest(memories) m);
    IF r.vectors IS NOT NULL
       AND NOT EXISTS (SELECT FROM dependency WHERE object_id = r.vectors AND input_id = r.corpus) THEN
        RAISE 'the vectors % were trained on another corpus', quote_literal(vectors);
    END IF;
    IF setting(r.lm, 'unit') IN ('pos', 'tag') OR setting(r.lm, 'lang') <> r.target_lang THEN
        RAISE 'the model % is not one of forms or lemmas in %', quote_literal(lm), r.target_lang;
    END IF;
    RETURN r;
END $$;
COMMENT ON FUNCTION resources_named IS 'Checks that named resources fit together, and holds them';

CREATE OR REPLACE FUNCTION entries(r resources, term text, from_lang text)
RETURNS TABLE (key text, target text, pos text, weight real, probability real, back_probability real,
               headword boolean, glossary boolean, standing smallint, dictionary int, senses int[],
               source_frequency real, target_frequency real)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT t.key, t.target, t.pos, t.weight, t.probability, t.back_probability, t.headword, d = ANY ((r).glossaries),
           t.standing, d, t.senses, t.source_frequency, t.target_frequency
    FROM unnest((r).dictionaries) d,
         LATERAL (SELECT t.key, t.target, t.pos, t.weight, t.probability, t.back_probability, t.headword,
                         t.standing, t.senses, t.source_frequency, t.target_frequency
                  FROM translation t WHERE t.dictionary_id = d AND t.source = term AND t.lang = from_lang OFFSET 0) t;
END;
COMMENT ON FUNCTION entries IS 'A folded term''s translations in all the dictionaries';

CREATE OR REPLACE FUNCTION is_stop_word(r resources, form text) RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path FROM CURRENT AS $$
BEGIN
    RETURN form IS NULL OR form COLLATE "und-x-icu" !~ '[[:alpha:]]'
        OR EXISTS (SELECT FROM stop_word WHERE dictionary_id = r.dictionaries[1] AND lang = r.lang AND key = form);
END $$;
COMMENT ON FUNCTION is_stop_word IS 'Whether a source token is a function word or no word at all';

CREATE OR REPLACE FUNCTION regular_forms(rules language_rules, word text) RETURNS text[]
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN word || ARRAY(
    SELECT left(word, length(word) - length((rules).endings[i][1])) || (rules).endings[i][2]
    FROM generate_subscripts((rules).endings, 1) i WHERE word LIKE '%' || (rules).endings[i][1]);
COMMENT ON FUNCTION regular_forms IS 'A word, and the word with each regular ending';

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

CREATE OR REPLACE FUNCTION lookup_spelling(r resources, terms text[], wanted text[]) RETURNS text LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    SELECT term FROM unnest(terms) WITH ORDINALITY t (term, i), LATERAL (
        SELECT bool_or(glossary) AS glossary, count(*) AS n,
               sum(weight) FILTER (WHERE headword AND pos_fits(pos, wanted)) AS weight
        FROM entries(r, term, r.lang)) e
    ORDER BY coalesce(e.glossary, false) DESC, e.weight IS NULL, e.n = 0, i > 2, e.weight DESC, i LIMIT 1
$$;
COMMENT ON FUNCTION lookup_spelling IS
    'Of a lemma and its form, the one that is more of a headword: meeting, but bank for banks. Else a later term';
