-- A word in its context, the context's translations, and what the corpus has around each candidate.

DO $$ BEGIN
    -- lang is the source language; glossaries are among the dictionaries.
    CREATE TYPE resources AS (
        corpus int, tokens float8, lang text, target_lang text,
        dictionaries int[], glossaries int[], vectors int, lm int);
    -- Folded tokens, of which first to last are the word to translate; pos lists what it may be, NULL for anything.
    CREATE TYPE passage AS (forms text[], lemmas text[], first int, last int, word text, pos text[]);
    -- A context word with its translations' lemma ids, likeliest first, and their shares.
    CREATE TYPE context_word AS (
        place int, distance int, form text, ids int[], keys text[], shares float8[], counts bigint[]);
EXCEPTION WHEN duplicate_object THEN NULL;
END $$;

CREATE OR REPLACE FUNCTION resources_named(
    corpus text, dictionaries text[], glossaries text[] DEFAULT '{}', vectors text DEFAULT NULL, lm text DEFAULT NULL)
RETURNS resources LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    r resources;
    dictionary text;
    langs text[];
BEGIN
    r.corpus := object_id('corpus', corpus);
    r.tokens := (SELECT summary ->> 'tokens' FROM object WHERE id = r.corpus);
    r.target_lang := setting(r.corpus, 'lang');
    FOREACH dictionary IN ARRAY glossaries || dictionaries LOOP
        langs := ARRAY(
            SELECT setting(object_id('dictionary', dictionary), side) FROM unnest('{source,target}'::text[]) side);
        r.lang := coalesce(r.lang, (array_remove(langs, r.target_lang))[1]);
        IF NOT langs @> ARRAY[r.lang, r.target_lang] THEN
            RAISE 'dictionary % is for %, and does not fit corpus %, which is in %, or the other dictionaries',
                quote_literal(dictionary), array_to_string(langs, '-'), quote_literal(corpus), r.target_lang;
        END IF;
    END LOOP;
    r.dictionaries := ARRAY(
        SELECT DISTINCT object_id('dictionary', d) FROM unnest(glossaries || dictionaries) d ORDER BY 1);
    r.glossaries := ARRAY(SELECT DISTINCT object_id('dictionary', d) FROM unnest(glossaries) d ORDER BY 1);
    r.vectors := object_id('vectors', vectors);
    r.lm := object_id('lm', lm);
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

CREATE OR REPLACE FUNCTION pos_fits(pos text, wanted text[]) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN pos IS NULL OR wanted IS NULL OR pos = 'X' OR pos = ANY (wanted)
    OR CASE pos WHEN 'PROPN' THEN 'NOUN' WHEN 'AUX' THEN 'VERB'
                WHEN 'ADJ' THEN 'ADV' WHEN 'ADV' THEN 'ADJ' ELSE pos END = ANY (wanted);
COMMENT ON FUNCTION pos_fits IS
    'Unknown parts of speech fit anything, and so do those that taggers mix up with the wanted one';

CREATE OR REPLACE FUNCTION entries(r resources, term text, from_lang text)
RETURNS TABLE (key text, target text, pos text, weight real, probability real, back_probability real,
               headword boolean, glossary boolean)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT t.key, t.target, t.pos, t.weight, t.probability, t.back_probability, t.headword, d = ANY ((r).glossaries)
    FROM unnest((r).dictionaries) d,
         LATERAL (SELECT t.key, t.target, t.pos, t.weight, t.probability, t.back_probability, t.headword
                  FROM translation t WHERE t.dictionary_id = d AND t.source = term AND t.lang = from_lang OFFSET 0) t;
END;
COMMENT ON FUNCTION entries IS 'A folded term''s translations in all the dictionaries';

CREATE OR REPLACE FUNCTION lemma_by_key(corpus int, wanted text)
RETURNS TABLE (id int, key text, text text, pos text, content boolean, count bigint) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT l.id, l.key, l.text, l.pos, l.content, l.count FROM lemma l
    WHERE l.corpus_id = corpus AND l.key = wanted OFFSET 0;
END;
COMMENT ON FUNCTION lemma_by_key IS 'One index probe for a lemma';

CREATE OR REPLACE FUNCTION lemma_of(corpus int, wanted text)
RETURNS TABLE (id int, key text, text text, pos text, content boolean, count bigint) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT * FROM lemma_by_key(corpus, wanted)
    UNION ALL
    SELECT l.id, l.key, l.text, l.pos, l.content, l.count
    FROM (SELECT w.lemma_id FROM word w WHERE w.corpus_id = corpus AND w.key = wanted
          ORDER BY w.count + 0 DESC, w.id + 0 LIMIT 1) w,
         LATERAL (SELECT l.id, l.key, l.text, l.pos, l.content, l.count FROM lemma l
                  WHERE l.corpus_id = corpus AND l.id = w.lemma_id OFFSET 0) l
    LIMIT 1;
END;
COMMENT ON FUNCTION lemma_of IS 'The lemma with this key, or else the lemma of the form with it';

CREATE OR REPLACE FUNCTION is_stop_word(r resources, form text) RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path FROM CURRENT AS $$
BEGIN
    RETURN form IS NULL OR form COLLATE "und-x-icu" !~ '[[:alpha:]]'
        OR EXISTS (SELECT FROM stop_word WHERE dictionary_id = r.dictionaries[1] AND lang = r.lang AND key = form);
END $$;
COMMENT ON FUNCTION is_stop_word IS 'Whether a source token is a function word or no word at all';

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

CREATE OR REPLACE FUNCTION can_cache() RETURNS boolean LANGUAGE sql STABLE
RETURN current_setting('transaction_read_only') = 'off' AND has_table_privilege('glossbase.profile', 'INSERT');
COMMENT ON FUNCTION can_cache IS 'A read-only session gets the same answers, and computes them each time';

CREATE OR REPLACE FUNCTION is_german_noun(r resources, spelling text)
RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (r).target_lang = 'de' AND strpos(spelling, ' ') = 0 AND left(spelling, 1) <> left(fold(spelling), 1);
COMMENT ON FUNCTION is_german_noun IS 'Lemmas ignore case, so the capital must tell Wagen from wagen';

CREATE OR REPLACE FUNCTION head_words(r resources, spelling text) RETURNS int[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    first_lemma int := (lemma_ids(r.corpus, fold(spelling)))[1];
BEGIN
    RETURN (SELECT coalesce(array_agg(id) FILTER (WHERE is_german_noun(r, spelling) AND pos_fits(pos, '{NOUN}')),
                            array_agg(id))
            FROM word WHERE corpus_id = r.corpus AND lemma_id = first_lemma);
END $$;
COMMENT ON FUNCTION head_words IS 'The word ids that a candidate can begin with';

CREATE OR REPLACE FUNCTION profile_samples(r resources, spelling text, size int)
RETURNS TABLE (sentence_id bigint, start int, lemmas int[]) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET enable_seqscan = off AS $$
DECLARE
    own int[] := lemma_ids(r.corpus, fold(spelling));
    forms int[] := head_words(r, spelling);
    hits float8 := (SELECT sum(count) FROM word WHERE corpus_id = r.corpus AND id = ANY (forms));
    query text := 'SELECT id, array_position(lemmas, $1), lemmas FROM ' || quote_ident('sentence_' || r.corpus);
BEGIN
    IF cardinality(own) > 1 THEN
        RETURN QUERY SELECT * FROM samples(r.corpus, fold(spelling), size);
        RETURN;
    END IF;
    -- For a very frequent word, reading a seeded share of the pages is less work than fetching every hit.
    IF hits > 4 * size AND hits ^ 2 > size * r.tokens / 200 THEN
        RETURN QUERY EXECUTE
            query || ' TABLESAMPLE SYSTEM ($3) REPEATABLE (0) WHERE $1 = ANY (lemmas) AND (words && $2) IS TRUE'
        USING own[1], forms, (100 * size / hits)::real;
        IF FOUND THEN RETURN; END IF;
    END IF;
    RETURN QUERY EXECUTE query || ' WHERE words && $2 ORDER BY hashint8(id) LIMIT $3' USING own[1], forms, size;
END $$;
COMMENT ON FUNCTION profile_samples IS
    'About so many sentences with a term, at a cost that grows slowly with the corpus';

CREATE OR REPLACE FUNCTION profile_of(r resources, term text) RETURNS profile LANGUAGE plpgsql
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    result profile;
    own int[];
BEGIN
    SELECT * INTO result FROM profile WHERE key = term AND corpus_id = r.corpus LIMIT 1;
    IF FOUND THEN RETURN result; END IF;
    own := coalesce(lemma_ids(r.corpus, fold(term)), '{}');
    WITH sample AS MATERIALIZED (
        SELECT * FROM profile_samples(r, term, 1000)
    ), counted AS (
        -- A sparsevec holds 16,000 entries at most.
        SELECT * FROM (SELECT id, count(*) AS n FROM (SELECT unnest(lemmas) AS id FROM sample) t GROUP BY id) c
        WHERE id <> ALL (own) ORDER BY id LIMIT 16000
    ), beside AS (
        SELECT id, count(*) AS n
        FROM (SELECT unnest(lemmas[start - 3:start + cardinality(own) + 2]) AS id FROM sample) t GROUP BY id
        HAVING id <> ALL (own)
    )
    SELECT r.corpus, term, w.*, b.*, (SELECT (min(ARRAY[abs(cardinality(lemmas) - 14), sentence_id]))[2] FROM sample)
    INTO result
    FROM (SELECT format('{%s}/1000000000', string_agg(id || ':' || n, ',')), coalesce(sum(n), 0) FROM counted) w,
         (SELECT format('{%s}/1000000000', string_agg(id || ':' || n, ',')), coalesce(sum(n), 0) FROM beside) b;
    IF can_cache() THEN
        INSERT INTO profile SELECT result.*;
    END IF;
    RETURN result;
END $$;
COMMENT ON FUNCTION profile_of IS 'A candidate''s context counts, computed on first use';

CREATE OR REPLACE FUNCTION probe(c context_word, tokens float8) RETURNS sparsevec LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT format('{%s}/1000000000', string_agg(id || ':' || (share * tokens / count)::real, ','))::sparsevec
        FROM unnest((c).ids, (c).shares, (c).counts) t (id, share, count));
COMMENT ON FUNCTION probe IS
    'share / P(translation) for each translation: its inner product with a profile is the sum that bayes needs';

CREATE OR REPLACE FUNCTION context_evidence(r resources, context context_word[], keys text[])
RETURNS TABLE (key text, weighted float8, neighbours float8, evidence text[]) LANGUAGE plpgsql
SET search_path FROM CURRENT AS $$
DECLARE
    smoothing CONSTANT float8 := least(2000, r.tokens / 20);  -- Dirichlet prior, in tokens
    probes sparsevec[] := ARRAY(SELECT probe(c, r.tokens) FROM unnest(context) c);
    seen profile;
    wide sparsevec;
    near sparsevec;
BEGIN
    FOREACH key IN ARRAY keys LOOP
        IF cardinality(context) > 0 THEN
            seen := profile_of(r, key);
            wide := seen.wide::sparsevec(1000000000);  -- the cast unpacks it once, and not for every word
            near := seen.near::sparsevec(1000000000);
        END IF;
        -- Each word adds log(1/2 + 1/2 ratio); ratio is the mean of P(translation | candidate) / P(translation).
        SELECT coalesce(sum(gain / sqrt(distance)), 0), coalesce(sum(near_gain), 0),
               coalesce((array_agg(form ORDER BY gain DESC) FILTER (WHERE gain > 0.3))[:5], '{}')
        INTO weighted, neighbours, evidence
        FROM (SELECT c.form, c.distance,
                     ln(0.5 + 0.5 * (inner_product(wide, probes[i]) + smoothing)
                        / (seen.wide_total + smoothing)) AS gain,
                     CASE WHEN c.distance <= 3 THEN
                         ln(0.5 + 0.5 * (inner_product(near, probes[i]) + smoothing / 3)
                             / (seen.near_total + smoothing / 3))
                     END AS near_gain
              FROM unnest(context) WITH ORDINALITY c (place, distance, form, ids, keys, shares, counts, i)
              OFFSET 0) gains;
        RETURN NEXT;
    END LOOP;
END $$;
COMMENT ON FUNCTION context_evidence IS
    'How much the context favours each candidate: all of it, weighed by distance, and the neighbours alone';

CREATE OR REPLACE FUNCTION context_vector(r resources, context context_word[]) RETURNS halfvec LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    -- Rare words and near words count most.
    SELECT l2_normalize(sum(v.embedding::vector * array_fill(
               t.share * greatest(ln(r.tokens / t.count) - 6, 0.1) / sqrt(c.distance),
               ARRAY[vector_dims(v.embedding)])::vector))::halfvec
    FROM unnest(context) c, unnest(c.ids, c.shares, c.counts) t (id, share, count),
         LATERAL (SELECT embedding FROM word_vector WHERE vectors_id = r.vectors AND lemma_id = t.id OFFSET 0) v
$$;
COMMENT ON FUNCTION context_vector IS 'The translated context as one word vector';

CREATE OR REPLACE FUNCTION lm_options(r resources, p passage, place int) RETURNS TABLE (id bytea, logp float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    lowercase boolean := setting(r.lm, 'lowercase');
BEGIN
    IF place NOT BETWEEN 1 AND cardinality(p.forms) THEN
        RETURN QUERY SELECT CASE WHEN place = 0 THEN int4send(2) WHEN place > 0 THEN int4send(3) ELSE '' END, 0::float8;
        RETURN;
    END IF;
    RETURN QUERY
    SELECT int4send(w.id), log(max(e.back_probability)::float8)
    FROM (SELECT p.forms[place] UNION SELECT p.lemmas[place]) s (term), entries(r, s.term, r.lang) e,
         lm_word_id(r.lm, CASE WHEN lowercase THEN e.key ELSE e.target END) w
    WHERE w.id > 3 GROUP BY w.id ORDER BY sum(e.probability * sqrt(e.back_probability)) / w.id ^ 0.3 DESC, w.id LIMIT 3;
    IF NOT FOUND THEN  -- a name, a number or a punctuation mark stands for itself
        RETURN QUERY SELECT int4send(w.id), 0::float8 FROM lm_word_id(r.lm, p.forms[place]) w;
    END IF;
END $$;
COMMENT ON FUNCTION lm_options IS
    'The three likeliest translations of a neighbour as model ids, with log P(neighbour | translation)';

CREATE OR REPLACE FUNCTION lm_evidence(r resources, p passage, translations text[])
RETURNS TABLE (number bigint, path float8, alone float8) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_column
DECLARE
    width int := 4 * (setting(r.lm, 'order')::int - 1);
    lowercase boolean := setting(r.lm, 'lowercase');
BEGIN
    RETURN QUERY
    WITH before AS MATERIALIZED (
        SELECT one.id AS latest, substr(one.id || two.id, 1, width) AS history, one.logp + two.logp + coalesce(
            (SELECT logp FROM lm_step(r.lm, substr(two.id, 1, width), ('x' || encode(one.id, 'hex'))::bit(32)::int)
             WHERE p.first > 1), 0) AS logp
        FROM lm_options(r, p, p.first - 1) one, lm_options(r, p, p.first - 2) two
    ), after AS MATERIALIZED (
        SELECT ('x' || encode(id, 'hex'))::bit(32)::int AS id, logp FROM lm_options(r, p, p.last + 1)
    ), candidate AS MATERIALIZED (
        -- Of a phrase, the last word meets the neighbours and the others count as unigrams.
        SELECT t.number, (array_agg(w.id ORDER BY i DESC))[1] AS id, sum(u.logp) AS alone,
               sum(u.logp) - (array_agg(u.logp ORDER BY i DESC))[1] AS rest
        FROM unnest(translations) WITH ORDINALITY t (text, number),
             string_to_table(t.text, ' ') WITH ORDINALITY s (word, i),
             LATERAL (SELECT id FROM lm_word_id(r.lm, CASE WHEN lowercase THEN fold(s.word) ELSE s.word END)
                      OFFSET 0) w,
             LATERAL (SELECT logp FROM lm_step(r.lm, '', w.id) OFFSET 0) u
        GROUP BY t.number
    ), entered AS MATERIALIZED (
        SELECT c.number, c.alone, substr(int4send(c.id) || b.latest, 1, width) AS history,
               max(c.rest + b.logp + step.logp) AS logp
        FROM candidate c, before b, lm_step(r.lm, b.history, c.id) step GROUP BY 1, 2, 3
    )
    SELECT e.number, ln(10) * max(e.logp + a.logp + step.logp), ln(10) * e.alone
    FROM entered e, after a, lm_step(r.lm, e.history, a.id) step GROUP BY e.number, e.alone;
END $$;
COMMENT ON FUNCTION lm_evidence IS
    'Natural log of the best path through two translated words before each candidate and one after it';
