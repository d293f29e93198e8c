-- Candidates from a word's own entries, and from those of related words.

CREATE OR REPLACE FUNCTION listed_candidates(r resources, word text, wanted text[])
RETURNS TABLE (key text, translation text, forward float8, backward float8, standing int, place int,
               class_fits boolean)
LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH entry AS (
        -- For the adjective in "to be liable", the other side goes without its verb as well.
        SELECT coalesce(fold(bare), key) AS key, coalesce(bare, target) AS target,
               CASE WHEN bare IS NULL THEN pos ELSE 'ADJ' END AS pos, weight, headword, probability, back_probability,
               standing, senses
        FROM entries(r, word, r.lang), LATERAL (
            SELECT CASE WHEN NOT pos_fits('VERB', wanted) AND pos = 'VERB' AND key ~ '^[^ ]+ [^ ]+$'
                         AND (r.target).copula = ANY (string_to_array(key, ' '))
                        THEN (array_remove(string_to_array(target, ' '), (r.target).copula))[1] END) b (bare)
        WHERE key !~ '…|\.\.\.' OR key = word  -- a pattern is no translation: …pflichtig
    ), listed AS (
        -- Sub-entries hold inflections, which count for their lemma.
        SELECT CASE WHEN e.headword THEN e.key ELSE coalesce(l.key, e.key) END AS key,
               CASE WHEN e.headword OR l.key IS NULL OR l.key = e.key THEN e.target ELSE l.text END AS target,
               e.weight, e.headword, e.probability, e.back_probability, pos_fits(e.pos, wanted) AS fits,
               e.standing, e.senses[1] AS place, e.pos = wanted[1] AS class_fits
        FROM entry e LEFT JOIN LATERAL lemma_of(r.corpus, e.key) l ON true
    )
    SELECT key, (array_agg(target ORDER BY headword DESC, weight DESC, target COLLATE "C"))[1],
           sum(probability::float8) / sum(sum(probability::float8)) OVER (), least(sum(back_probability::float8), 1),
           max(standing)::int, min(place), bool_or(class_fits)
    FROM listed WHERE fits OR NOT EXISTS (SELECT FROM listed WHERE fits) GROUP BY key;
END $$;
COMMENT ON FUNCTION listed_candidates IS
    'A word''s entries of the wanted parts of speech, or all if it has none of those';

CREATE OR REPLACE FUNCTION from_inflected_form(q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8, span text) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    r resources := q.r;
    p marked_word := q.p;
BEGIN
    RETURN QUERY
    SELECT key, translation, forward, NULL::text FROM array_to_string(p.forms[p.first:p.last], ' ') form,
         listed_candidates(r, form, p.pos) c WHERE form <> p.word AND strpos(key, ' ') = 0
      AND p.pos IS DISTINCT FROM '{VERB}'
      -- It may be a forbidden word's plural: a regular one, or one with other accents that is listed under its singular.
      AND (known -> key ->> 'origin' = 'dictionary' OR NOT EXISTS (
          SELECT FROM unnest(q.ruled) ban, unnest(regular_bases(r.target, c.key)) base
          WHERE ban.forbidden AND ban.nearness <= 1 AND (
              holds(r, r.target_lang, base, ban.key)
              OR strpos(unaccented(c.key), unaccented(ban.key)) > 0
                 AND EXISTS (SELECT FROM entries(r, form, r.lang) e WHERE e.key = c.key AND NOT e.headword))));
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

CREATE OR REPLACE FUNCTION from_governing_entry(q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8, span text) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT key, translation, forward, (q.p).governing FROM listed_candidates(q.r, (q.p).governing, (q.p).pos) c
    -- A noun may be part of a preposition, as in "thanks to", but "the bolt to" is no verb.
    WHERE (q.p).pos IS DISTINCT FROM '{NOUN}' OR class_fits OR NOT EXISTS (
        SELECT FROM entries(q.r, (q.p).governing, (q.r).lang) e WHERE e.key = c.key AND e.pos = 'VERB');
END $$;
COMMENT ON FUNCTION from_governing_entry IS 'The entries for the word with the preposition after it: depend on';

CREATE OR REPLACE FUNCTION from_other_prepositions(q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8, span text) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    p marked_word := q.p;
BEGIN
    IF p.governing IS DISTINCT FROM p.word || ' ' || p.forms[p.last + 1]
       OR NOT EXISTS (SELECT FROM entries(q.r, p.governing, (q.r).lang)) THEN RETURN; END IF;
    RETURN QUERY
    SELECT key, NULL::text, 1::float8, NULL::text FROM (
        SELECT c.key FROM unnest((q.r).source.prepositions) preposition,
            listed_candidates(q.r, p.word || ' ' || preposition, p.pos) c
        EXCEPT SELECT key FROM listed_candidates(q.r, p.governing, p.pos)) others;
END $$;
COMMENT ON FUNCTION from_other_prepositions IS
    'Where the word has entries with the preposition that follows it: those that need another one';

CREATE OR REPLACE FUNCTION from_memory(q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8, span text) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT key, value ->> 'translation', (value -> 'share')::float8, NULL::text FROM jsonb_each(q.remembered)
    WHERE (value -> 'fits')::boolean AND (value -> 'share')::float8 > 0.02
      -- A lone unit that leaves open which of its words it is adds nothing to a word's own entries.
      AND (strength(value, 'count') >= 1 OR NOT jsonb_path_exists(known, '$.* ? (@.origin == "dictionary")'))
    ORDER BY 3 DESC, key COLLATE "C" LIMIT 6;
END $$;
COMMENT ON FUNCTION from_memory IS 'What the memory translates the word with';
