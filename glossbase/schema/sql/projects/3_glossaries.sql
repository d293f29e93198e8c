-- What glossaries and reviews say of a term.

CREATE OR REPLACE VIEW glossary_entry AS
SELECT g.name AS glossary, p.concept, entry #>> '{sources,0,text}' AS source, entry #>> '{targets,0,text}' AS target,
       entry #>> '{targets,0,status}' AS status, entry ->> 'pos' AS pos, entry #> '{sources,0}' ? 'case' AS case_sensitive,
       nullif(concat_ws('; ', entry ->> 'note', entry #>> '{sources,0,note}', entry #>> '{targets,0,note}'), '') AS note,
       entry #>> '{sources,0,status}' AS source_status, entry ->> 'definition' AS definition, p.by_hand, p.decided_at,
       p.place
FROM object g JOIN glossary_pair p ON p.glossary_id = g.id WHERE p.removed_in IS NULL;
COMMENT ON VIEW glossary_entry IS 'The pairs that each glossary has now';

CREATE OR REPLACE VIEW term_pair (
    owner_id, lang, term_key, term, key, translation, pos, standing, case_sensitive, by_hand, decided_at, concept, place)
AS
SELECT g.id, g.settings ->> 'source', source_key, entry #>> '{sources,0,text}', target_key,
       entry #>> '{targets,0,text}', entry ->> 'pos', target_standing, entry #> '{sources,0}' ? 'case', by_hand,
       decided_at, concept, place
FROM object g JOIN glossary_pair ON glossary_id = g.id WHERE removed_in IS NULL
UNION ALL
SELECT g.id, g.settings ->> 'target', target_key, entry #>> '{targets,0,text}', source_key,
       entry #>> '{sources,0,text}', entry ->> 'pos', source_standing, entry #> '{targets,0}' ? 'case', by_hand,
       decided_at, concept, place
FROM object g JOIN glossary_pair ON glossary_id = g.id WHERE removed_in IS NULL
UNION ALL  -- a dictionary that an option names as a glossary. Its other direction has the term's spelling
SELECT dictionary_id, lang, source, coalesce((
           SELECT min(b.target) FROM translation b
           WHERE b.dictionary_id = t.dictionary_id AND b.source = t.key AND b.key = t.source AND b.lang <> t.lang), source),
       key, target, pos, standing, false, false, '-infinity'::timestamptz, coalesce(senses[1], 0)::bigint,
       (-1e6 * probability)::int
FROM translation t
UNION ALL
SELECT dictionary_id, lang, source, source, key, target, NULL, -2::smallint, false, false, '-infinity'::timestamptz,
       0::bigint, 0
FROM forbidden_pair
UNION ALL  -- a lexicon's decisions, of which the accepted ones hold in both directions
SELECT lexicon_id, o.settings -> 'langs' ->> side, fold(term), term, fold(translation), translation, pos,
       (CASE status WHEN 'accepted' THEN 2 ELSE -2 END)::smallint, false, false, '-infinity'::timestamptz, 0::bigint, 0
FROM verdict v JOIN object o ON o.id = lexicon_id,
     LATERAL (VALUES (0, source_text, target), (1, target, source_text)) sides (side, term, translation)
WHERE (status = 'accepted' OR status = 'forbidden' AND side = 0)
  AND NOT EXISTS (SELECT FROM verdict d WHERE (d.lexicon_id, d.source, d.key) = (v.lexicon_id, v.source, ''));
COMMENT ON VIEW term_pair IS 'The pairs of all that can rule on a term, once in each direction';

CREATE OR REPLACE FUNCTION term_keys(owners int[], from_lang text, starts text[], held text[], pieces text)
RETURNS text[] LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT DISTINCT term_key FROM unnest(owners) owner, unnest(starts) start, LATERAL (
            SELECT term_key FROM term_pair
            WHERE owner_id = owner AND lang = from_lang AND term_key ~>=~ start AND term_key ~<~ (start || chr(1114111))
            OFFSET 0) beginning
        WHERE (strpos(pieces, left(split_part(term_key, ' ', -1), 3)) > 0 OR term_key !~ ' \w+$')
          AND (start = ANY (held) OR EXISTS (SELECT FROM unnest(held) text WHERE strpos(term_key, text) > 0)));
END $$;
COMMENT ON FUNCTION term_keys IS
    'The terms that begin in one of these ways, and have a held text. A phrase''s last word must begin as one of the pieces does';

CREATE OR REPLACE FUNCTION is_cased(term text, case_sensitive boolean) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN case_sensitive OR length(term) < 5 AND term COLLATE "und-x-icu" ~ '^[^[:lower:]]*[[:upper:]][^[:lower:]]*$';
COMMENT ON FUNCTION is_cased IS 'Case always counts in a short abbreviation';

CREATE OR REPLACE FUNCTION fits_case(term text, case_sensitive boolean, written text, is_start boolean) RETURNS boolean
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN NOT is_cased(term, case_sensitive) OR strpos(written, term) > 0
    OR is_start AND written ^@ (upper(left(term, 1)) || substr(term, 2));
COMMENT ON FUNCTION fits_case IS 'Whether a text has a term in its own case, where that counts. A start may have a capital';

-- A pair that anything forbids is forbidden, unless the user has since allowed it by hand. A ban does not reach a term
-- of another part of speech, or one that differs where case counts.
CREATE OR REPLACE FUNCTION rulings(owners int[], from_lang text, keys text[] DEFAULT NULL)
RETURNS TABLE (term_key text, term text, key text, translation text, pos text, guessed boolean, case_sensitive boolean,
               forbidden boolean, owner_rank int, standing int, place int)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    target language_rules := rules_of((array_remove(langs_among(owners[:1]), from_lang))[1]);
BEGIN
    IF keys IS NULL THEN
        keys := ARRAY(SELECT DISTINCT term_key FROM term_pair WHERE owner_id = ANY (owners) AND lang = from_lang);
    END IF;
    RETURN QUERY
    SELECT term_key, term, key, translation, coalesce(pos, CASE WHEN looks_like_noun THEN 'NOUN' END), pos IS NULL,
           case_sensitive, forbidden, owner_rank::int, standing::int,
           (row_number() OVER (PARTITION BY term_key ORDER BY forbidden, owner_rank, greatest(standing, 0) DESC, concept, place))::int
    FROM (
        SELECT *, coalesce(
                   max(decided_at) FILTER (WHERE standing = -2) OVER pair
                   >= coalesce(max(decided_at) FILTER (WHERE by_hand AND standing > -2) OVER pair, '-infinity'),
                   false) AS forbidden,
               -- A capital in the translation alone shows a noun, unless it may be an infinitive on a button.
               target.capital_nouns AND left(term, 1) = left(term_key, 1) AND standing > -2
               AND left(split_part(translation, ' ', -1), 1) <> left(split_part(key, ' ', -1), 1)
               AND right(key, 1) <> right(target.infinitive_ending, 1) AS looks_like_noun
        FROM (SELECT p.*, owner_rank, bool_and(pos IS NOT NULL) OVER (PARTITION BY term_key, key) AS has_classes
              FROM unnest(owners) WITH ORDINALITY o (owner, owner_rank), LATERAL (
                  SELECT * FROM term_pair WHERE owner_id = owner AND lang = from_lang AND term_key = ANY (keys) OFFSET 0) p) pairs
        WINDOW pair AS (PARTITION BY term_key, key, CASE WHEN has_classes THEN pos END,
                                     CASE WHEN is_cased(term, case_sensitive) THEN term END)) ruled
    WHERE forbidden = (standing = -2) ORDER BY 11;
END $$;
COMMENT ON FUNCTION rulings IS 'The allowed and the forbidden translations of some terms, or of all; the best first';

CREATE OR REPLACE FUNCTION unit_digest(source text, target text, metadata jsonb, codes text[]) RETURNS text
LANGUAGE sql STABLE PARALLEL SAFE
RETURN encode(sha256(convert_to(
    jsonb_build_array(source, target, metadata - '{file,id,date,author,original}'::text[], codes)::text, 'UTF8')), 'hex');
COMMENT ON FUNCTION unit_digest IS 'Equal for units of a memory with the same text, codes and properties';
