-- Candidates from a word's own entries, and from those of related words.

CREATE OR REPLACE FUNCTION listed_candidates(r resources, word text, wanted text[])
RETURNS TABLE (key text, translation text, forward float8, backward float8, glossary boolean) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH listed AS (
        -- Sub-entries hold inflections, which count for their lemma.
        SELECT CASE WHEN e.headword THEN e.key ELSE coalesce(l.key, e.key) END AS key,
               CASE WHEN e.headword OR l.key IS NULL OR l.key = e.key THEN e.target ELSE l.text END AS target,
               e.weight, e.headword, e.probability, e.back_probability, e.glossary, pos_fits(e.pos, wanted) AS fits
        FROM entries(r, word, r.lang) e LEFT JOIN LATERAL lemma_of(r.corpus, e.key) l ON true
    )
    SELECT key, (array_agg(target ORDER BY glossary DESC, headword DESC, weight DESC, target COLLATE "C"))[1],
           sum(probability::float8) / sum(sum(probability::float8)) OVER (), least(sum(back_probability::float8), 1),
           bool_or(glossary)
    FROM listed WHERE fits OR NOT EXISTS (SELECT FROM listed WHERE fits) GROUP BY key;
END $$;
COMMENT ON FUNCTION listed_candidates IS
    'A word''s entries of the wanted parts of speech, or all if it has none of those';

CREATE OR REPLACE FUNCTION from_inflected_form(q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    r resources := q.r;
    p passage := q.p;
BEGIN
    RETURN QUERY
    SELECT key, translation, forward FROM array_to_string(p.forms[p.first:p.last], ' ') form,
         listed_candidates(r, form, p.pos) WHERE form <> p.word AND strpos(key, ' ') = 0;
END $$;
COMMENT ON FUNCTION from_inflected_form IS
    'The entries for the form as written';

CREATE OR REPLACE FUNCTION from_synonyms(r resources, word text, wanted text[])
RETURNS TABLE (key text, strength float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT e.key, sum(c.forward * back.probability * e.probability)
    FROM (SELECT * FROM listed_candidates(r, word, wanted) ORDER BY forward DESC, key COLLATE "C" LIMIT 40) c,
         entries(r, c.key, r.target_lang) back,
         LATERAL (SELECT * FROM entries(r, back.key, r.lang)
                  WHERE back.key <> word AND pos_fits(back.pos, wanted) OFFSET 0) e
    WHERE e.key <> c.key AND pos_fits(e.pos, wanted) AND (back.pos IS NULL OR pos_fits(e.pos, ARRAY[back.pos]))
      AND strpos(e.key, ' ') = 0 GROUP BY e.key;
END $$;
COMMENT ON FUNCTION from_synonyms IS
    'There and back and there again: P(t | s) P(s2 | t) P(t2 | s2)';

CREATE OR REPLACE FUNCTION from_derivation(r resources, word text, wanted text[])
RETURNS TABLE (key text, strength float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT l.key, sum(e.probability::float8)
    FROM entries(r, word, r.lang) e, LATERAL (SELECT left(e.key, -2) AS stem) s,
         LATERAL (SELECT key FROM lemma WHERE corpus_id = r.corpus AND key > s.stem AND key < s.stem || 'zzzz'
                    AND starts_with(key, s.stem) AND length(key) <= length(s.stem) + 4 AND pos = ANY (wanted)
                    AND NOT pos_fits(e.pos, wanted) AND length(s.stem) >= 4 ORDER BY count + 0 DESC, id + 0 LIMIT 1) l
    GROUP BY l.key;
END $$;
COMMENT ON FUNCTION from_derivation IS
    'Words of the wanted kind that share a stem with its translations of another kind: prüfen, Prüfung';

CREATE OR REPLACE FUNCTION from_spelling(r resources, word text, wanted text[])
RETURNS TABLE (key text, strength float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT word, 1::float8;
END $$;
COMMENT ON FUNCTION from_spelling IS
    'The word itself, as a loan';
