-- Candidates (report, 8.4): a dictionary's own, and those that can be generated where it has gaps.

DO $$ BEGIN
    CREATE TYPE candidate AS (key text, translation text, origin text, lemma_id int, frequency bigint, features jsonb);
EXCEPTION WHEN duplicate_object THEN NULL;
END $$;

CREATE OR REPLACE FUNCTION writes_compounds(lang text) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lang = ANY ('{de,nl,af,lb,sv,da,nb,nn,no,is,fi,et,hu}');
COMMENT ON FUNCTION writes_compounds IS 'Whether a language writes compounds as one word';

CREATE OR REPLACE FUNCTION compound_parts(corpus int, compound text) RETURNS TABLE (modifier text, head text)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT m.key, h.key
    FROM generate_series(3, least(length(compound), 60) - 3) i, lemma_by_key(corpus, substr(compound, i + 1)) h,
         LATERAL (SELECT DISTINCT stem FROM unnest(ARRAY[
             left(compound, i), left(compound, i) || 'e', regexp_replace(left(compound, i), '[sn]$', ''),
             regexp_replace(left(compound, i), 'e[sn]$', '')]) stem
             WHERE h.count >= 5 AND pos_fits(h.pos, '{NOUN}') AND length(stem) >= 3) s,
         lemma_by_key(corpus, s.stem) m
    -- Corpora are full of three-letter scraps such as "ung", so only frequent ones count as words.
    WHERE m.content AND m.count >= 5 AND (length(m.key) > 3 OR m.count >= 100) AND (length(h.key) > 3 OR h.count >= 100)
      -- A word far more frequent than its parts is not made of them: Bildung, Dung.
      AND 20 * least(m.count, h.count) >= coalesce((SELECT count FROM lemma_by_key(corpus, compound)), 0)
    ORDER BY m.count::float8 * h.count DESC, m.id, h.id LIMIT 1;
END;
COMMENT ON FUNCTION compound_parts IS 'The split into two lemmas whose frequencies have the greatest product';

CREATE OR REPLACE FUNCTION pos_frequency(corpus int, of_lemma int, wanted text[])
RETURNS TABLE (count bigint, spelling text) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT coalesce(sum(w.count), 0)::bigint, (array_agg(w.lemma ORDER BY w.count DESC, w.id))[1] FROM word w
    WHERE w.corpus_id = corpus AND w.lemma_id = of_lemma AND pos_fits(w.pos, wanted);
END;
COMMENT ON FUNCTION pos_frequency IS
    'How often a lemma occurs as one of the wanted parts of speech, and how it is spelt';

CREATE OR REPLACE FUNCTION regular_forms(lang text, word text) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN word || CASE lang WHEN 'en' THEN ARRAY[word || 's', word || 'es', regexp_replace(word, 'y$', 'ies')]
                         WHEN 'de' THEN ARRAY[word || 'e', word || 'n', word || 'en', word || 's']
                         ELSE ARRAY[word || 's'] END;
COMMENT ON FUNCTION regular_forms IS 'A word with its regular endings, for finding it inside a dictionary''s phrases';

CREATE OR REPLACE FUNCTION phrase_support(r resources, phrases text[], own_forms text[])
RETURNS TABLE (key text, phrases_with bigint) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan SET enable_mergejoin = off AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    WITH written AS MATERIALIZED (
        SELECT DISTINCT phrase, word
        FROM unnest(phrases) phrase, entries(r, phrase, r.lang) e, regexp_split_to_table(e.key, '[ -]') word
    ), piece AS MATERIALIZED (
        SELECT word, unnest(ARRAY[CASE WHEN l.content THEN l.key END, parts.modifier, parts.head]) AS key
        FROM (SELECT DISTINCT word FROM written WHERE length(word) > 2) w
        LEFT JOIN LATERAL lemma_of(r.corpus, word) l ON true
        LEFT JOIN LATERAL (SELECT * FROM compound_parts(r.corpus, coalesce(l.key, word))
                           WHERE writes_compounds(r.target_lang)) parts ON true
    ), other AS MATERIALIZED (
        SELECT phrase, word FROM unnest(phrases) phrase, string_to_table(phrase, ' ') word WHERE word <> ALL (own_forms)
    ), meaning AS MATERIALIZED (
        SELECT w.word, e.key FROM (SELECT DISTINCT word FROM other) w,
             unnest(ARRAY[w.word, nullif(regexp_replace(w.word, 's$', ''), w.word)]) form, entries(r, form, r.lang) e
    )
    SELECT key, count(*) FROM (
        SELECT phrase, key FROM written JOIN piece USING (word) WHERE key IS NOT NULL
        EXCEPT SELECT phrase, key FROM other JOIN meaning USING (word)) unexplained
    GROUP BY key;
END $$;
COMMENT ON FUNCTION phrase_support IS
    'Lemmas in the translations of phrases, compound parts included, that the phrases'' other words do not account for';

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

CREATE OR REPLACE FUNCTION related_words(r resources, word text, wanted text[])
RETURNS TABLE (key text, origin text, strength float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    own_forms text[] := regular_forms(r.lang, word);
    phrases text[] := ARRAY(
        SELECT source FROM (
            SELECT DISTINCT t.source FROM unnest(r.dictionaries) d, LATERAL (
                SELECT source FROM translation
                WHERE dictionary_id = d AND lang = r.lang
                  AND string_to_array(source, ' ') && own_forms AND strpos(source, ' ') > 0
                  AND (pos = 'VERB' OR wanted IS DISTINCT FROM '{VERB}') OFFSET 0) t) found
        ORDER BY length(source), source COLLATE "C" LIMIT 400);
BEGIN
    -- What the word comes out as inside the dictionary's phrases: job in "job losses", Arbeitsplatzabbau.
    RETURN QUERY SELECT key, 'phrases', phrases_with::float8 FROM phrase_support(r, phrases, own_forms);
    -- There and back and there again: P(t | s) P(s' | t) P(t' | s').
    RETURN QUERY
    SELECT e.key, 'synonym', sum(c.forward * back.probability * e.probability)
    FROM (SELECT * FROM listed_candidates(r, word, wanted) ORDER BY forward DESC, key COLLATE "C" LIMIT 40) c,
         entries(r, c.key, r.target_lang) back,
         LATERAL (SELECT * FROM entries(r, back.key, r.lang)
                  WHERE back.key <> word AND pos_fits(back.pos, wanted) OFFSET 0) e
    WHERE e.key <> c.key AND pos_fits(e.pos, wanted) AND (back.pos IS NULL OR pos_fits(e.pos, ARRAY[back.pos]))
      AND strpos(e.key, ' ') = 0 GROUP BY e.key;
    -- Kinds of it: "central bank" for bank.
    RETURN QUERY
    SELECT e.key, 'narrower', sum(e.back_probability::float8) FROM unnest(phrases) phrase, entries(r, phrase, r.lang) e
    WHERE substr(phrase, strpos(phrase, ' ') + 1) = word AND strpos(e.key, ' ') = 0
      AND e.pos = 'NOUN' AND pos_fits(e.pos, wanted)
    GROUP BY e.key;
    -- Words of the wanted kind that share a stem with its translations of another kind: prüfen, Prüfung.
    RETURN QUERY
    SELECT l.key, 'derived', sum(e.probability::float8)
    FROM entries(r, word, r.lang) e, LATERAL (SELECT left(e.key, -2) AS stem) s,
         LATERAL (SELECT key FROM lemma WHERE corpus_id = r.corpus AND key > s.stem AND key < s.stem || 'zzzz'
                    AND starts_with(key, s.stem) AND length(key) <= length(s.stem) + 4 AND pos = ANY (wanted)
                    AND NOT pos_fits(e.pos, wanted) AND length(s.stem) >= 4 ORDER BY count + 0 DESC, id + 0 LIMIT 1) l
    GROUP BY l.key;
    RETURN QUERY SELECT word, 'spelling', 1::float8;
    -- An unlisted compound or hyphenated word means roughly what its longest listed ending does.
    IF NOT EXISTS (SELECT FROM entries(r, word, r.lang)) THEN
        RETURN QUERY
        SELECT c.key, 'ending', c.forward FROM (
            SELECT substr(word, i) AS ending FROM generate_series(3, length(word) - 2) i
            WHERE (substr(word, i - 1, 1) IN ('-', ' ')
                   OR writes_compounds(r.lang) AND i BETWEEN 4 AND length(word) - 3)
              AND EXISTS (SELECT FROM entries(r, substr(word, i), r.lang)) ORDER BY i LIMIT 1) longest,
            listed_candidates(r, longest.ending, wanted) c;
    END IF;
    IF r.vectors IS NOT NULL THEN
        RETURN QUERY
        SELECT n.key, 'vector', sum(c.forward * n.similarity ^ 4)
        FROM (SELECT c.forward, l.id, v.embedding
              FROM listed_candidates(r, word, wanted) c, lemma_of(r.corpus, c.key) l,
                   LATERAL (SELECT embedding FROM word_vector
                            WHERE vectors_id = r.vectors AND lemma_id = l.id OFFSET 0) v
              ORDER BY c.forward * c.backward * l.count DESC, l.id LIMIT 3) c,
             nearest_words(r, c.embedding, wanted, 8) n
        WHERE n.id <> c.id GROUP BY n.key;
    END IF;
END $$;
COMMENT ON FUNCTION related_words IS
    'Every word that one of the generators links to a source word, with the link''s strength';

CREATE OR REPLACE FUNCTION nearest_words(r resources, target halfvec, wanted text[], most int)
RETURNS TABLE (id int, key text, text text, similarity float8) LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT l.id, l.key, l.text, -v.distance
    FROM (SELECT lemma_id, embedding <#> target AS distance FROM word_vector
          WHERE vectors_id = r.vectors AND target IS NOT NULL AND pos_fits(pos, wanted) ORDER BY 2 LIMIT most) v,
         LATERAL (SELECT * FROM lemma l WHERE l.corpus_id = r.corpus AND l.id = v.lemma_id OFFSET 0) l
$$;
COMMENT ON FUNCTION nearest_words IS 'Nearest neighbours in the space over all words';

CREATE OR REPLACE FUNCTION word_candidates(r resources, word text, wanted text[]) RETURNS jsonb LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    this_request text := (r.corpus, r.dictionaries, r.glossaries, r.vectors, word, wanted)::text;
    result jsonb := (SELECT candidates FROM candidate_cache WHERE request = this_request LIMIT 1);
    kinds text[];
BEGIN
    IF result IS NOT NULL THEN RETURN result; END IF;
    -- Generated words must be of a part of speech that the word itself can have here.
    SELECT coalesce(array_agg(DISTINCT pos), wanted) INTO kinds FROM entries(r, word, r.lang)
    WHERE pos IS NOT NULL AND pos_fits(pos, wanted);
    WITH listed AS MATERIALIZED (
        SELECT * FROM listed_candidates(r, word, wanted)
    ), related AS MATERIALIZED (
        SELECT w.*, f.spelling AS text, f.count
        FROM related_words(r, word, kinds) w, lemma_by_key(r.corpus, w.key) l, pos_frequency(r.corpus, l.id, kinds) f
        WHERE f.count >= 0.1 * l.count AND l.content
    ), generated AS (
        -- Each generator adds its strongest few. A word keeps the first origin in this order.
        SELECT DISTINCT ON (key) key, origin FROM (
            SELECT key, origin, g.place, g.most, row_number() OVER (
                PARTITION BY origin ORDER BY strength * count ^ g.frequency_power DESC, key COLLATE "C") AS rank
            FROM related JOIN (VALUES
                (1, 'phrases',  8,  2, 0::float8),
                (2, 'synonym',  6,  0, 0.3),
                (3, 'narrower', 5,  0, 1),
                (4, 'derived',  2,  0, 0.5),
                (5, 'vector',   4,  0, 0.3),
                (6, 'spelling', 1,  0, 0),
                (7, 'ending',   12, 0, 0.3)
            ) g (place, origin, most, least_strength, frequency_power) USING (origin)
            WHERE strength >= g.least_strength AND key NOT IN (SELECT key FROM listed)) ranked
        WHERE rank <= most ORDER BY key, place
    ), linked AS (
        SELECT key, min(text) AS text, sum(strength) FILTER (WHERE origin = 'phrases') AS phrases,
               sum(strength) FILTER (WHERE origin IN ('synonym', 'ending')) AS synonym FROM related GROUP BY key
    )
    SELECT coalesce(jsonb_object_agg(key, jsonb_strip_nulls(jsonb_build_object(
        'translation', coalesce(c.translation, k.text),
        'origin', CASE WHEN c.glossary THEN 'glossary' WHEN c.forward IS NOT NULL THEN 'dictionary' ELSE g.origin END,
        'forward', c.forward::real, 'backward', c.backward::real, 'phrases', k.phrases, 'synonym', k.synonym::real,
        -- Counting a phrase takes a search, so the result is kept.
        'frequency', CASE WHEN strpos(key, ' ') > 0 THEN term_frequency(r.corpus, key) END))), '{}')
    INTO result FROM listed c FULL JOIN linked k USING (key) LEFT JOIN generated g USING (key);
    IF can_cache() THEN
        INSERT INTO candidate_cache
        VALUES (array_remove(r.corpus || r.dictionaries || r.vectors, NULL), this_request, result);
    END IF;
    RETURN result;
END $$;
COMMENT ON FUNCTION word_candidates IS
    'By key, what is known of a word''s candidates without a context. Those with an origin are proposed';

CREATE OR REPLACE FUNCTION phrase_matches(r resources, p passage) RETURNS text[] LANGUAGE plpgsql STABLE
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
COMMENT ON FUNCTION phrase_matches IS 'The dictionary''s phrases that span the word and its neighbours';

CREATE OR REPLACE FUNCTION context_candidates(
    r resources, p passage, context context_word[], known jsonb, origins text[])
RETURNS TABLE (key text, translation text, origin text, strength float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    phrases text[] := phrase_matches(r, p);
    form text := array_to_string(p.forms[p.first:p.last], ' ');
BEGIN
    IF phrases <> '{}' THEN
        RETURN QUERY
        SELECT coalesce(l.key, e.key), CASE WHEN l.key <> e.key THEN l.text ELSE e.target END,
               CASE WHEN e.glossary THEN 'glossary' ELSE 'phrase' END, e.probability::float8
        FROM unnest(phrases) phrase, entries(r, phrase, r.lang) e LEFT JOIN LATERAL lemma_of(r.corpus, e.key) l ON true
        WHERE (strpos(e.key, ' ') = 0 OR e.glossary) AND EXISTS (
            SELECT FROM string_to_table(phrase, ' ') w
            WHERE w <> ALL (p.word || p.forms[p.first:p.last] || p.lemmas[p.first:p.last]) AND NOT is_stop_word(r, w));
        RETURN QUERY
        SELECT key, NULL::text, 'phrase part', 1::float8 FROM phrase_support(r, phrases, ARRAY[p.word, form]);
    END IF;
    IF form <> p.word THEN
        RETURN QUERY
        SELECT key, translation, 'inflected', forward FROM listed_candidates(r, form, p.pos) WHERE strpos(key, ' ') = 0;
    END IF;
    IF writes_compounds(r.target_lang) THEN
        RETURN QUERY
        WITH base AS MATERIALIZED (
            SELECT k.key, coalesce((value ->> 'forward')::float8, 0) AS forward FROM jsonb_each(known) k,
                 LATERAL (SELECT count FROM lemma_of(r.corpus, k.key)
                          WHERE value ->> 'origin' = ANY (coalesce(origins, ARRAY[value ->> 'origin'])) OFFSET 0) l
            ORDER BY (coalesce((value ->> 'forward')::float8, 0) + 0.003 * coalesce((value ->> 'phrases')::float8, 0))
                     * l.count ^ 0.3 DESC, k.key COLLATE "C"
            LIMIT 12
        ), neighbour AS MATERIALIZED (
            -- The word before modifies it, and so does X in "word of the X"; it modifies the word after.
            SELECT t.key, t.share, p.lemmas[c.place] AS source, c.place = p.last + 1 AS is_head
            FROM unnest(context) c, unnest(c.keys, c.shares) t (key, share)
            WHERE c.distance = 1
               OR p.forms[p.last + 1] = 'of' AND c.place - p.last IN (2, 3) AND is_stop_word(r, p.forms[c.place - 1])
        )
        SELECT l.key, min(l.text), 'compound', max(n.share * (b.forward + 0.02)) AS strength
        FROM neighbour n, base b,
             LATERAL (SELECT CASE WHEN is_head THEN b.key ELSE n.key END AS modifier,
                             CASE WHEN is_head THEN n.key ELSE b.key END AS head) s,
             unnest(ARRAY[modifier, modifier || 's', modifier || 'n', modifier || 'en', modifier || 'es',
                          modifier || '-', nullif(regexp_replace(modifier, 'en?$', ''), modifier)]) stem,
             lemma_by_key(r.corpus, stem || head) l
        WHERE pos_fits(l.pos, '{NOUN}') AND pos_fits('NOUN', p.pos)
          -- One that the dictionary translates without either word has a meaning of its own: Mahlzeit, dinner time.
          AND (SELECT bool_or(strpos(e.key, p.word) > 0 OR strpos(e.key, n.source) > 0)
               FROM entries(r, l.key, r.target_lang) e) IS NOT FALSE
        GROUP BY l.key
        ORDER BY strength DESC, l.key COLLATE "C" LIMIT 8;
    END IF;
    IF r.vectors IS NOT NULL AND NOT jsonb_path_exists(known, '$.*.origin') THEN
        RETURN QUERY
        SELECT key, text, 'context', similarity FROM nearest_words(r, context_vector(r, context), p.pos, 10);
    END IF;
END $$;
COMMENT ON FUNCTION context_candidates IS
    'Candidates that depend on the neighbours: listed phrases and attested compounds';

CREATE OR REPLACE FUNCTION candidates(
    r resources, p passage, context context_word[], origins text[] DEFAULT NULL, given text[] DEFAULT NULL)
RETURNS SETOF candidate LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    known jsonb := word_candidates(r, p.word, p.pos);
    pos_is_listed boolean := (SELECT bool_or(pos_fits(pos, p.pos)) IS NOT FALSE FROM entries(r, p.word, r.lang));
    scale float8 := least(1, 5e7 / r.tokens);  -- the weights were fitted on 50M tokens
BEGIN
    RETURN QUERY
    WITH here AS MATERIALIZED (
        SELECT key, min(translation COLLATE "C") COLLATE "default" AS translation,
               (array_agg(origin ORDER BY array_position('{glossary,phrase,compound,inflected,context}', origin))
                    FILTER (WHERE origin <> 'phrase part'))[1] AS origin,
               bool_or(origin IN ('phrase', 'glossary')) AS phrase, bool_or(origin = 'phrase part') AS phrase_part,
               max(strength) FILTER (WHERE origin = 'compound') AS compound
        FROM context_candidates(r, p, context, known, origins) GROUP BY key
    ), proposed AS (
        SELECT key, coalesce(k.translation, h.translation) AS translation,
               CASE WHEN h.origin = 'glossary' OR k.origin IS NULL THEN h.origin
                    WHEN k.origin IN ('glossary', 'dictionary') OR h.origin IS NULL OR h.origin = 'inflected'
                    THEN k.origin ELSE h.origin END AS origin
        FROM (SELECT key, value ->> 'translation' AS translation, value ->> 'origin' AS origin
              FROM jsonb_each(known) WHERE value ? 'origin') k
        FULL JOIN here h USING (key)
    ), chosen AS (
        SELECT * FROM proposed
        WHERE given IS NULL AND origin IS NOT NULL AND (origins IS NULL OR origin = ANY (origins))
        UNION ALL SELECT fold(g), g, 'gold' FROM unnest(given) g
    )
    SELECT c.key, c.translation, c.origin, l.id, f.count, jsonb_build_object(
        'frequency', ln(1 + scale * f.count),
        'high_frequency', greatest(ln(1 + scale * f.count) - 6, 0),
        'listed', (k.forward IS NOT NULL)::int,
        'forward', ln(1 + coalesce(k.forward, 0) / 0.01),
        'backward', ln(1 + coalesce(k.backward, 0) / 0.01),
        'synonym', ln(1 + coalesce(k.synonym, 0) / 0.001),
        'phrases', ln(1 + coalesce(k.phrases, 0)),
        'multiword', (strpos(c.key, ' ') > 0)::int,
        'phrase_match', coalesce(h.phrase::int, 0),
        'phrase_part', coalesce(h.phrase_part::int, 0),
        'compound', ln(1 + coalesce(h.compound, 0) / 0.005),
        'glossary', (c.origin = 'glossary')::int * (1 + coalesce(h.phrase::int, 0)),
        -- P(source | candidate) mends frequencies that other senses pollute (report, 7.3.1).
        'prior', 0.5 * ln(0.5 + f.count) + ln(0.01 + coalesce(k.backward, 0)),
        'channel', ln(0.01 + coalesce(k.backward, 0)),
        'dictionary', ln(greatest(k.forward, 1e-9)))
    FROM chosen c LEFT JOIN here h USING (key)
    LEFT JOIN LATERAL lemma_of(r.corpus, c.key) l ON true,
    LATERAL jsonb_to_record(coalesce(known -> c.key, '{}'))
        k (forward float8, backward float8, synonym float8, phrases float8, frequency bigint),
    LATERAL (SELECT CASE WHEN strpos(c.key, ' ') > 0 THEN coalesce(k.frequency, term_frequency(r.corpus, c.key))
                         ELSE (SELECT count FROM pos_frequency(r.corpus, l.id, CASE
                             WHEN is_german_noun(r, c.translation) THEN '{NOUN}' WHEN pos_is_listed THEN p.pos END))
                    END AS count OFFSET 0) f;
END $$;
COMMENT ON FUNCTION candidates IS
    'A word''s candidates from the chosen origins, or the given ones, with the features that need no profile';
