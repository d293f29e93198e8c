-- A word in its context, and the context's translations.

-- Folded tokens, of which first to last are the word to translate. pos lists what it may be, the likeliest first, or
-- is NULL for anything. tags are the tokens' parts of speech, if known. governing is the word with a preposition
-- that follows. around has lemmas from nearby sentences. terms are those of glossaries and lexicons that the word
-- is in: rows of `rulings` with their origin, the span if that is more than the word, and its size in tokens.
-- readings are what else it may be: objects with a word and a pos.
-- For draft, see 6_draft.sql. written are the forms in their own letter case.
CREATE TYPE marked_word AS (
    forms text[], lemmas text[], first int, last int, word text, pos text[],
    tags text[], governing text, around text[], terms jsonb, readings jsonb, draft jsonb, written text[]);
-- aligned is its chance to stand for the marked word, and votes that over all of an engine's hypotheses. It is free if
-- no other source word accounts for it. span has the source words that it translates, if more than the marked ones.
CREATE TYPE draft_word AS (
    number int, place int, text text, form text, pos text, keys text[], parts text[], content boolean,
    aligned float8, votes float8, is_free boolean, span text);
-- A context word with its translations' lemma ids, likeliest first, and their shares.
CREATE TYPE context_word AS (
    place int, distance int, form text, lemma text, ids int[], keys text[], shares float8[], counts bigint[]);
-- What is ruled of a term at or around a marked word. Its nearness is 1 for a part of the word, 2 for what touches it,
-- and 3 for what is further off. For a term that the word is in, it is 0 or less: the longer, the nearer.
-- A glossary's word for a noun is binding in a compound too, where an adjective or a verb often changes its shape.
CREATE TYPE ruling AS (term text, key text, translation text, forbidden boolean, is_binding boolean, nearness int);
-- All that generators and features may ask. Candidates come from the origins (NULL: all), unless they are given.
-- Of the draft, phrase is its wording for the marked words, if that has several words; barred numbers its words that
-- hold a ban; and forbidden is its wording, if that has one of them.
CREATE TYPE question AS (
    r resources, p marked_word, context context_word[], spanning text[], remembered jsonb, offers jsonb,
    origins text[], given text[], by_form boolean, ruled ruling[],
    drafted draft_word[], phrase text, barred int[], forbidden text);

CREATE OR REPLACE FUNCTION likely_translations(r resources, terms text[], tag text, most int)
RETURNS TABLE (id int, key text, count bigint, weight float8) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    -- Early synonyms, those that mean little else, and those that the corpus uses weigh most.
    SELECT l.id, l.key, l.count, l.count ^ 0.3::float8 * sum(
        e.weight * sqrt(e.back_probability) * CASE WHEN tag IS NULL OR pos_fits(e.pos, ARRAY[tag]) THEN 1 ELSE 0.15 END)
    FROM unnest(terms) term, entries(r, term, (r).lang) e, lemma_of((r).corpus, e.key) l
    WHERE l.content AND strpos(e.key, ' ') = 0 GROUP BY l.id, l.key, l.count ORDER BY 4 DESC, l.id LIMIT most;
END;
COMMENT ON FUNCTION likely_translations IS 'The content lemmas of the corpus that translate some spellings of a word';

CREATE OR REPLACE FUNCTION context_words(r resources, p marked_word, most int DEFAULT 8, known context_word[] DEFAULT NULL)
RETURNS context_word[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    far CONSTANT int := 30;  -- the distance of a word in another sentence
BEGIN
    RETURN ARRAY(
        WITH near AS MATERIALIZED (
            SELECT DISTINCT ON (lemma) found.*, k.ids, k.keys, k.shares, k.counts FROM (
                SELECT place::int, form, lemma, tag, greatest(p.first - place, place - p.last)::int AS distance
                FROM unnest(p.forms, p.lemmas, p.tags) WITH ORDINALITY u (form, lemma, tag, place)
                WHERE place NOT BETWEEN p.first AND p.last
                UNION ALL SELECT 0, lemma, lemma, NULL, far FROM unnest(p.around) lemma) found
            LEFT JOIN unnest(known) k USING (place, lemma)
            WHERE lemma <> p.word AND (tag = 'NOUN' AND length(found.form) > 2 OR NOT is_stop_word(r, found.form))
            ORDER BY lemma, found.distance, place
        ), glossed AS MATERIALIZED (
            SELECT g.term_key, l.id, l.key, l.count, l.count ^ 0.3::float8 AS weight FROM unnest(r.glossaries) owner, LATERAL (
                SELECT term_key, key FROM term_pair WHERE owner_id = owner AND lang = r.lang AND standing > -2
                AND term_key = ANY (ARRAY(SELECT unnest(ARRAY[form, lemma]) FROM near WHERE ids IS NULL))
                AND strpos(key, ' ') = 0 OFFSET 0) g, lemma_of(r.corpus, g.key) l
            WHERE l.content)
        SELECT (c.place, c.distance, c.form, c.lemma, t.ids, t.keys, t.shares, t.counts)::context_word
        FROM near c, LATERAL (
            SELECT c.ids, c.keys, c.shares, c.counts WHERE c.ids IS NOT NULL
            UNION ALL SELECT array_agg(id), array_agg(key), array_agg(share), array_agg(count)
            FROM (SELECT *, weight / sum(weight) OVER () AS share
                  FROM (SELECT id, key, count, sum(weight) AS weight FROM (
                            SELECT * FROM likely_translations(r, c.lemma || array_remove(ARRAY[c.form], c.lemma), c.tag, most)
                            UNION ALL SELECT id, key, count, weight FROM glossed WHERE term_key IN (c.lemma, c.form)
                        ) listed GROUP BY id, key, count ORDER BY 4 DESC, id) summed) shared
            LIMIT 1) t
        WHERE t.ids IS NOT NULL ORDER BY c.place, c.lemma);
END $$;
COMMENT ON FUNCTION context_words IS
    'The context translated word for word, by form and by lemma (report, 7.1.2). What is known of that passage is reused';

CREATE OR REPLACE FUNCTION spanning_phrases(r resources, p marked_word) RETURNS text[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN ARRAY(
        SELECT DISTINCT phrase
        FROM generate_series(greatest(p.first - 3, 1), p.first) a,
             generate_series(p.last, least(p.last + 3, cardinality(p.forms))) b,
             unnest(ARRAY[array_to_string(p.forms[a:b], ' '), array_to_string(p.lemmas[a:b], ' '),
                          array_to_string(p.forms[a:b - 1] || p.lemmas[b], ' '),
                          array_to_string(p.forms[a:p.first - 1] || p.word || p.forms[p.last + 1:b], ' ')]) spaced,
             regexp_replace(spaced, ' (?=''|n''t|,)|(?<=\w'') ', '', 'g') phrase  -- as a dictionary spells it
        WHERE b - a > p.last - p.first AND EXISTS (SELECT FROM entries(r, phrase, r.lang)));
END $$;
COMMENT ON FUNCTION spanning_phrases IS 'The dictionary''s phrases that span the word and its neighbours';

CREATE OR REPLACE FUNCTION strength(links jsonb, name text) RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce((links -> name)::float8, 0);
COMMENT ON FUNCTION strength IS 'A number in an object, such as one of a candidate''s links; or 0';
