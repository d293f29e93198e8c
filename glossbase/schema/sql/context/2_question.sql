-- A word in its context, and the context's translations.

-- Folded tokens, of which first to last are the word to translate; pos lists what it may be, NULL for anything.
CREATE TYPE passage AS (forms text[], lemmas text[], first int, last int, word text, pos text[]);
-- A context word with its translations' lemma ids, likeliest first, and their shares.
CREATE TYPE context_word AS (
    place int, distance int, form text, ids int[], keys text[], shares float8[], counts bigint[]);
-- All that generators and features may ask. Candidates come from the origins (NULL: all), unless they are given.
CREATE TYPE question AS (
    r resources, p passage, context context_word[], spanning text[],
    origins text[], given text[], by_form boolean, encoding int, encoded vector);

CREATE OR REPLACE FUNCTION context_words(r resources, p passage, most int DEFAULT 8)
RETURNS context_word[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT (c.place, c.distance, c.form, t.ids, t.keys, t.shares, t.counts)::context_word
        FROM (SELECT DISTINCT ON (lemma)
                     place::int, form, lemma, greatest(p.first - place, place - p.last)::int AS distance
              FROM unnest(p.forms, p.lemmas) WITH ORDINALITY u (form, lemma, place)
              WHERE place NOT BETWEEN p.first AND p.last AND lemma <> p.word AND NOT is_stop_word(r, form)
              ORDER BY lemma, distance, place) c,
        LATERAL (
            SELECT array_agg(id) AS ids, array_agg(key) AS keys, array_agg(share) AS shares, array_agg(count) AS counts
            FROM (SELECT *, weight / sum(weight) OVER () AS share FROM (
                -- Early synonyms, those that mean little else, and those that the corpus uses weigh most.
                SELECT l.id, l.key, l.count, sum(e.weight * sqrt(e.back_probability)) * l.count ^ 0.3::float8 AS weight
                FROM (SELECT c.form UNION SELECT c.lemma) s (term),
                     entries(r, s.term, r.lang) e, lemma_of(r.corpus, e.key) l
                WHERE l.content AND strpos(e.key, ' ') = 0
                GROUP BY l.id, l.key, l.count ORDER BY weight DESC, l.id LIMIT most
            ) likeliest) shared) t
        WHERE t.ids IS NOT NULL ORDER BY c.place);
END $$;
COMMENT ON FUNCTION context_words IS 'The context translated word for word, by form and by lemma (report, 7.1.2)';

CREATE OR REPLACE FUNCTION spanning_phrases(r resources, p passage) RETURNS text[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT DISTINCT phrase
        FROM generate_series(greatest(p.first - 3, 1), p.first) a,
             generate_series(p.last, least(p.last + 3, cardinality(p.forms))) b,
             unnest(ARRAY[array_to_string(p.forms[a:b], ' '), array_to_string(p.lemmas[a:b], ' '),
                          array_to_string(p.forms[a:b - 1] || p.lemmas[b], ' '),
                          array_to_string(p.forms[a:p.first - 1] || p.word || p.forms[p.last + 1:b], ' ')]) phrase
        WHERE b - a > p.last - p.first AND EXISTS (SELECT FROM entries(r, phrase, r.lang)));
END $$;
COMMENT ON FUNCTION spanning_phrases IS 'The dictionary''s phrases that span the word and its neighbours';

CREATE OR REPLACE FUNCTION ask(
    r resources, p passage, origins text[] DEFAULT NULL, given text[] DEFAULT NULL,
    by_form boolean DEFAULT false, encoding int DEFAULT NULL, encoded vector DEFAULT NULL)
RETURNS question LANGUAGE sql STABLE
RETURN (r, p, context_words(r, p), spanning_phrases(r, p), origins, given, by_form, encoding, encoded)::question;
COMMENT ON FUNCTION ask IS 'Prepares a question';
