-- Running the generators, and pooling what they find.

-- links has each generator's strength by its name, what listed_candidates and with_senses say, and offered features.
CREATE TYPE candidate AS (key text, translation text, origin text, lemma_id int, frequency bigint, links jsonb);

CREATE OR REPLACE FUNCTION run_word_generator(function text, r resources, word text, wanted text[])
RETURNS TABLE (key text, strength float8) LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
BEGIN
    RETURN QUERY EXECUTE format('SELECT * FROM %I($1, $2, $3)', function) USING r, word, wanted;
END $$;
COMMENT ON FUNCTION run_word_generator IS 'Calls a generator of the stage word by name';

CREATE OR REPLACE FUNCTION run_context_generator(function text, q question, known jsonb)
RETURNS TABLE (key text, translation text, strength float8, span text) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
BEGIN
    RETURN QUERY EXECUTE format('SELECT * FROM %I($1, $2)', function) USING q, known;
END $$;
COMMENT ON FUNCTION run_context_generator IS 'Calls a generator of the stage context by name';

CREATE OR REPLACE FUNCTION generated_words(r resources, word text, wanted text[], listed text[])
RETURNS TABLE (key text, translation text, origin text, links jsonb) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    -- They must be of a part of speech that the word itself can have here.
    kinds text[] := (SELECT coalesce(array_agg(DISTINCT pos), wanted) FROM entries(r, word, r.lang)
                     WHERE pos IS NOT NULL AND pos_fits(pos, wanted));
BEGIN
    RETURN QUERY
    SELECT key, min(spelling), (array_agg(origin ORDER BY place) FILTER (WHERE is_new AND rank <= most))[1],
           jsonb_object_agg(name, strength::real)
    FROM (SELECT g.*, w.*, f.spelling, is_new, row_number() OVER (
                     PARTITION BY g.name, is_new
                     ORDER BY w.strength * f.count ^ g.frequency_power DESC, w.key COLLATE "C") AS rank
          FROM (SELECT * FROM generator WHERE stage = 'word' OFFSET 0) g,
               run_word_generator(g.function, r, word, kinds) w,
               lemma_by_key(r.corpus, w.key) l, pos_frequency(r.corpus, l.id, kinds) f,
               LATERAL (SELECT w.strength >= g.least_strength AND w.key <> ALL (listed)) n (is_new)
          WHERE f.count >= 0.1 * l.count AND l.content) found
    GROUP BY key;
END $$;
COMMENT ON FUNCTION generated_words IS 'All that generators link to a word. The strongest unlisted ones get an origin';

CREATE OR REPLACE FUNCTION word_candidates(r resources, word text, wanted text[]) RETURNS jsonb LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    this_request text := (r.corpus, r.lang, r.dictionaries, r.editions, r.vectors, word, wanted)::text;
    result jsonb := (SELECT candidates FROM candidate_cache WHERE request = this_request LIMIT 1);
BEGIN
    IF result IS NOT NULL THEN RETURN result; END IF;
    WITH listed AS MATERIALIZED (SELECT * FROM listed_candidates(r, word, wanted))
    SELECT coalesce(jsonb_object_agg(key, coalesce(g.links, '{}') || jsonb_strip_nulls(jsonb_build_object(
        'translation', coalesce(c.translation, g.translation),
        'origin', CASE WHEN c.forward IS NOT NULL THEN 'dictionary' ELSE g.origin END,
        'forward', c.forward::real, 'backward', c.backward::real, 'standing', nullif(c.standing, 0), 'place', c.place,
        'word_class', c.class_fits::int,
        -- Counting a phrase takes a search, so the result is kept.
        'frequency', CASE WHEN strpos(key, ' ') > 0 THEN term_frequency(r.corpus, key) END))), '{}')
    INTO result FROM listed c FULL JOIN generated_words(r, word, wanted, ARRAY(SELECT key FROM listed)) g USING (key);
    result := with_senses(r, word, wanted, result);
    IF can_change() AND coalesce(r.corpus, r.dictionaries[1]) IS NOT NULL THEN
        INSERT INTO candidate_cache VALUES (coalesce(r.corpus, r.dictionaries[1]), this_request, result);
    END IF;
    RETURN result;
END $$;
COMMENT ON FUNCTION word_candidates IS
    'By key, what is known of a word''s candidates without a context. Those with an origin are proposed';

CREATE OR REPLACE FUNCTION has_offered_heads(q question) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (q).offers @> '[{"origin": "ending"}]';
COMMENT ON FUNCTION has_offered_heads IS 'Whether the caller has chosen among the translations of the word''s head';

CREATE OR REPLACE FUNCTION related_entries(q question, known jsonb) RETURNS jsonb LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    r resources := q.r;
    p marked_word := q.p;
    -- A verb with its preposition is a word of its own, with its own phrases and subjects.
    governed jsonb := CASE WHEN p.pos[1] = 'VERB' AND EXISTS (SELECT FROM entries(r, p.governing, r.lang))
                           THEN word_candidates(r, p.governing, p.pos) END;
BEGIN
    RETURN (
        WITH headword (origin, word, wanted) AS MATERIALIZED (
            SELECT 'reading', word, ARRAY[pos] FROM jsonb_to_recordset(p.readings) o (word text, pos text)
            UNION ALL VALUES ('ending', listed_head(r, p.word), p.pos), (NULL, p.governing, p.pos))
        SELECT coalesce(jsonb_object_agg(c.key, coalesce(known -> c.key, '{}') || usage_facts(r, word, c.key)
            || coalesce(CASE WHEN origin IS NULL THEN (governed -> c.key) - 'origin' END, '{}')
            || jsonb_strip_nulls(jsonb_build_object(
                'translation', c.translation, 'origin', origin, 'forward', c.forward, 'backward', c.backward,
                'place', c.place, 'headword', word, 'class', CASE origin WHEN 'reading' THEN wanted[1] END,
                'word_class', CASE WHEN origin IS DISTINCT FROM 'reading' THEN c.class_fits::int END))), '{}')
        FROM headword, LATERAL (
            SELECT c.* FROM listed_candidates(r, word, wanted) c LEFT JOIN LATERAL lemma_of(r.corpus, c.key) l ON true
            WHERE word IS NOT NULL AND (origin = ANY (q.origins)) IS NOT FALSE
              AND (c.class_fits OR origin IS DISTINCT FROM 'reading')
              AND known -> c.key ->> 'origin' IS DISTINCT FROM 'dictionary'
            ORDER BY c.forward * c.backward ^ 0.5 * (1 + coalesce(l.count, 0)) ^ 0.3 DESC, c.key COLLATE "C"
            LIMIT CASE WHEN origin = 'reading' OR origin = 'ending' AND NOT has_offered_heads(q) THEN 10 END) c);
END $$;
COMMENT ON FUNCTION related_entries IS
    'Like word_candidates, the entries of other headwords: the word in a less likely part of speech, its head, and the'
    ' word with its preposition, which from_governing_entry proposes';

CREATE OR REPLACE FUNCTION proposals(q question, known jsonb)
RETURNS TABLE (key text, translation text, origin text, links jsonb) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT key, (array_agg(translation ORDER BY stage = 'context', translation COLLATE "C"))[1],
           (array_agg(origin ORDER BY place) FILTER (WHERE origin IS NOT NULL))[1],
           coalesce(jsonb_object_agg(name, strength ORDER BY strength) FILTER (WHERE stage = 'context'), '{}')
           || jsonb_strip_nulls(jsonb_build_object('span', (array_agg(span ORDER BY place))[1]))
    FROM (SELECT g.place, g.name, g.origin, g.stage, c.*
          FROM (SELECT * FROM generator WHERE stage = 'context' OFFSET 0) g,
               run_context_generator(g.function, q, known) c
          UNION ALL
          SELECT g.place, g.name, g.origin, g.stage, k.key, k.value ->> 'translation', NULL, NULL
          FROM jsonb_each(known) k JOIN generator g ON g.name = k.value ->> 'origin') found
    GROUP BY key;
END $$;
COMMENT ON FUNCTION proposals IS 'The known candidates and those that the neighbours bring, with the latter''s links';

CREATE OR REPLACE FUNCTION pooled_offers(q question) RETURNS TABLE (key text, translation text, origin text, links jsonb)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
BEGIN
    IF q.offers = '[]' THEN RETURN; END IF;
    RETURN QUERY
    WITH offer AS MATERIALIZED (
        SELECT coalesce(o ->> 'key', fold(o ->> 'translation')) AS key, o, place
        FROM jsonb_array_elements(q.offers) WITH ORDINALITY listed (o, place)
    ), with_lemmas AS (
        SELECT * FROM offer
        UNION ALL SELECT l.key, o, place + 1000000 FROM offer, lemma_of((q.r).corpus, offer.key) l
        WHERE o ->> 'origin' = 'forbidden'
    )
    SELECT DISTINCT ON (key) key, o ->> 'translation', o ->> 'origin',
           coalesce(o -> 'links', '{}') || CASE WHEN o ? 'origin' THEN jsonb_build_object('span', o -> 'span') ELSE '{}' END
           || jsonb_build_object('offered', (
               SELECT jsonb_object_agg(f.key, f.value ORDER BY other.place DESC)
               FROM offer other, jsonb_each(other.o -> 'features') f WHERE other.key = with_lemmas.key))
    FROM with_lemmas ORDER BY key, NOT o ? 'origin', place;
END $$;
COMMENT ON FUNCTION pooled_offers IS 'By key: the first offer that has an origin, with the features of all';

CREATE OR REPLACE FUNCTION candidates(q question) RETURNS SETOF candidate LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    r resources := q.r;
    p marked_word := q.p;
    known jsonb := word_candidates(r, p.word, p.pos);
    terms text[] := ARRAY[p.word, array_to_string(p.forms[p.first:p.last], ' '),
                          array_to_string(p.lemmas[p.first:p.last], ' ')] || q.spanning;
    pos_is_listed boolean := (SELECT bool_or(pos_fits(pos, p.pos)) IS NOT FALSE FROM entries(r, p.word, r.lang));
    own_classes text[] := (
        SELECT array_agg(DISTINCT pos) FROM entries(r, p.word, r.lang) HAVING bool_and(pos IS NOT NULL));
BEGIN
    known := known || related_entries(q, known);
    RETURN QUERY
    WITH proposed AS MATERIALIZED (
        SELECT * FROM proposals(q, known)
    ), offered AS MATERIALIZED (
        SELECT * FROM pooled_offers(q)
    ), pooled AS (
        SELECT key, CASE WHEN o.origin IS NULL THEN g.translation ELSE o.translation END AS translation,
               CASE WHEN o.origin IN ('glossary', 'lexicon', 'forbidden') THEN o.origin
                    WHEN g.origin = 'dictionary' THEN g.origin ELSE coalesce(o.origin, g.origin) END AS origin,
               coalesce(g.links, '{}') || coalesce(o.links, '{}') AS links, o.origin IS NOT NULL AS is_offered
        FROM proposed g FULL JOIN offered o USING (key)
    ), chosen AS (
        SELECT key, translation, origin, links FROM pooled
        WHERE q.given IS NULL AND origin <> 'forbidden' AND (is_offered OR origin = ANY (coalesce(q.origins, ARRAY[origin])))
          AND (r.forbidding = '{}' OR origin = 'glossary' OR NOT is_forbidden(r, terms, key))
          AND (origin <> 'ending' OR is_offered OR NOT has_offered_heads(q))
          AND (q.ruled IS NULL OR origin = 'glossary' OR strength(links -> 'offered', 'lexicon') > 0 OR NOT holds_ban(
                   r, q.ruled, with_drafted_parts(q, ARRAY[key]), links ->> 'span', origin IN ('dictionary', 'inflected', 'reading')))
        UNION ALL SELECT fold(g), g, 'gold', links FROM unnest(q.given) g LEFT JOIN pooled ON key = fold(g)
    )
    SELECT c.key, c.translation, c.origin, l.id,
           CASE WHEN strpos(c.key, ' ') > 0
                THEN coalesce((known -> c.key -> 'frequency')::bigint, term_frequency(r.corpus, c.key))
                ELSE (SELECT count FROM pos_frequency(r.corpus, l.id, c.classes)) END,
           CASE WHEN known -> c.key ? 'resemblance' THEN '{}' ELSE usage_facts(r, p.word, c.key) END
           -- What translates a neighbour too is in the word's phrases for that very reason, which would count twice.
           || (coalesce(known -> c.key, '{}') - CASE WHEN c.links ? 'phrase' OR c.origin = 'compound'
                                                    THEN '{labels,company,phrase_share}' ELSE '{}'::text[] END)
           || coalesce(c.links, '{}')
           || jsonb_strip_nulls(jsonb_build_object('is_form', nullif(l.key <> c.key, false)))
    FROM (SELECT *, CASE WHEN spelt_as_noun(r, translation) THEN '{NOUN}'
                         WHEN origin = 'reading' THEN ARRAY[known -> key ->> 'class']
                         WHEN pos_is_listed AND origin <> 'draft' THEN coalesce(p.pos, own_classes) END AS classes
          FROM chosen OFFSET 0) c  -- so that this is worked out once, and not for each of the lemma's forms
    LEFT JOIN LATERAL lemma_of(r.corpus, c.key) l ON true;
END $$;
COMMENT ON FUNCTION candidates IS 'A question''s candidates, with their frequency as its part of speech';
