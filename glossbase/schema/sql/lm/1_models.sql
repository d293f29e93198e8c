-- N-gram models. A key is four bytes a word id; a history is written latest word first, so that a shorter
-- history is its prefix. Ids 1, 2 and 3 are <unk>, <s> and </s>. Logarithms are to base 10.

CREATE OR REPLACE FUNCTION lm_lower(text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN lower(translate(normalize($1), U&'\2019\00AD', '''') COLLATE "und-x-icu") COLLATE "default";
COMMENT ON FUNCTION lm_lower IS 'Lower case as stored and imported models have it, which merges less than fold()';

CREATE OR REPLACE FUNCTION lm_unit(unit text, lowercase boolean, form text, lemma text, pos text, tag text)
RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN replace(CASE WHEN unit = 'pos' THEN pos WHEN unit = 'tag' THEN tag
                    WHEN lowercase THEN coalesce(nullif(lm_lower(CASE unit WHEN 'form' THEN form ELSE lemma END), ''),
                                                 form)
                    WHEN unit = 'form' THEN form ELSE lemma END, ' ', U&'\00A0');
COMMENT ON FUNCTION lm_unit IS
    'What a model sees of a word. A space inside it becomes a no-break space, for ARPA''s sake';

CREATE OR REPLACE FUNCTION lm_word_id(model int, unit text) RETURNS TABLE (id int) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT coalesce((SELECT w.id FROM lm_word w WHERE w.lm_id = model AND w.text = unit AND w.id + 0 > 3), 1);
END;
COMMENT ON FUNCTION lm_word_id IS 'A word''s id, or that of <unk>. The string <s> in a text is an ordinary word';

CREATE OR REPLACE FUNCTION lm_step(model int, history bytea, word int) RETURNS TABLE (logp float8)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    -- The longest n-gram that the model has, plus the back-off weights of all longer histories.
    SELECT hit.logp::float8 + (
        SELECT coalesce(sum((
            SELECT b.weights[array_position(b.keys, substr(history, 1, 4 * m))] FROM backoff_block b
            WHERE b.lm_id = model AND b.n = m AND b.first <= substr(history, 1, 4 * m) ORDER BY b.first DESC LIMIT 1
        )::float8), 0) FROM generate_series(hit.size, length(history) / 4) m)
    FROM (
        SELECT size, block.logp FROM generate_series(length(history) / 4 + 1, 1, -1) size,
            LATERAL (SELECT substr(history, 1, 4 * size - 4) || int4send(word) AS key OFFSET 0) wanted,
            LATERAL (SELECT b.logps[array_position(b.keys, wanted.key)] AS logp FROM ngram_block b
                     WHERE b.lm_id = model AND b.n = size AND b.first <= wanted.key ORDER BY b.first DESC LIMIT 1) block
        WHERE block.logp IS NOT NULL LIMIT 1) hit;
END;
COMMENT ON FUNCTION lm_step IS 'log P(word | history), with back-off';

CREATE OR REPLACE FUNCTION lm_windows(ids int[], model_order int) RETURNS TABLE (history bytea, word int)
LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT substr(reversed.bytes, 4 * (cardinality(ids) - t.i::int + 1) + 1, 4 * (model_order - 1)), t.id
    FROM (SELECT string_agg(int4send(id), ''::bytea ORDER BY i DESC) AS bytes
          FROM unnest(2 || ids) WITH ORDINALITY t (id, i)) reversed,
         unnest(ids || 3) WITH ORDINALITY t (id, i);
END;
COMMENT ON FUNCTION lm_windows IS 'Each word of a sentence, and its end, with its history';

CREATE OR REPLACE FUNCTION lm_scores(lm text, sentences text[])
RETURNS TABLE (number bigint, sentence text, tokens bigint, oov bigint, logp float8, perplexity float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    model int := object_id('lm', lm);
    model_order int := setting(model, 'order');
    unit text := setting(model, 'unit');
    lowercase boolean := setting(model, 'lowercase');
BEGIN
    RETURN QUERY
    SELECT s.i, s.text, total.tokens, total.oov, total.logp, 10 ^ (-total.logp / total.tokens)
    FROM unnest(sentences) WITH ORDINALITY s (text, i),
    LATERAL (SELECT ARRAY(
        SELECT w.id FROM regexp_split_to_table(normalize(s.text), E'[ \t\r\n\f\x0b]+') WITH ORDINALITY t (token, i),
             lm_word_id(model, lm_unit(unit, lowercase, token, token, token, token)) w
        WHERE token <> '' ORDER BY t.i) AS ids OFFSET 0) known,
    LATERAL (SELECT count(*) AS tokens, count(*) FILTER (WHERE w.word = 1) AS oov, sum(step.logp) AS logp
             FROM lm_windows(known.ids, model_order) w, lm_step(model, w.history, w.word) step) total;
END $$;
COMMENT ON FUNCTION lm_scores IS
    'Scores many sentences, given as the model''s units between spaces. Tokens include the sentence end';

CREATE OR REPLACE FUNCTION lm_logp(lm text, sentence text) RETURNS float8 LANGUAGE sql STABLE
RETURN (SELECT logp FROM lm_scores(lm, ARRAY[sentence]));
COMMENT ON FUNCTION lm_logp IS 'A sentence''s log probability';

CREATE OR REPLACE FUNCTION lm_vocabulary_map(model int, corpus int) RETURNS int[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
DECLARE
    unit text := setting(model, 'unit');
    lowercase boolean := setting(model, 'lowercase');
BEGIN
    IF setting(model, 'lang') <> setting(corpus, 'lang') THEN
        RAISE 'the model is for %, but the corpus is in %', setting(model, 'lang'), setting(corpus, 'lang');
    END IF;
    RETURN ARRAY(
        SELECT coalesce(m.id, 1) FROM word w LEFT JOIN lm_word m
            ON m.lm_id = model AND m.id > 3 AND m.text = lm_unit(unit, lowercase, w.form, w.lemma, w.pos, w.tag)
        WHERE w.corpus_id = corpus ORDER BY w.id);
END $$;
COMMENT ON FUNCTION lm_vocabulary_map IS 'A model''s id for each word id of a corpus';

CREATE OR REPLACE FUNCTION lm_word_ids(model int, units text[]) RETURNS int[] LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    SELECT ARRAY(
        SELECT coalesce(m.id, 1) FROM unnest(units) WITH ORDINALITY u (unit, i)
        LEFT JOIN lm_word m ON m.lm_id = model AND m.id > 3 AND m.text = lm_unit(
            'form', (SELECT setting(model, 'lowercase')::boolean AND setting(model, 'unit') IN ('form', 'lemma')),
            unit, unit, unit, unit) ORDER BY i)
$$;
COMMENT ON FUNCTION lm_word_ids IS 'A model''s id for each of many words';

CREATE OR REPLACE FUNCTION lm_tested_share(model int, corpus int, held_out boolean) RETURNS int LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
BEGIN
    IF held_out AND (setting(model, 'hold_out') IS NULL
                     OR NOT EXISTS (SELECT FROM dependency WHERE object_id = model AND input_id = corpus)) THEN
        RAISE 'the model holds out no part of this corpus; train it with a part held out' USING HINT = 'hold_out';
    END IF;
    RETURN CASE WHEN held_out THEN setting(model, 'hold_out')::int ELSE 1 END;
END $$;
COMMENT ON FUNCTION lm_tested_share IS 'One sentence in so many is tested';

CREATE OR REPLACE FUNCTION lm_tested(model int, corpus int, held_out boolean) RETURNS TABLE (ids int[])
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    map int[] := lm_vocabulary_map(model, corpus);
    every int := lm_tested_share(model, corpus, held_out);
BEGIN
    RETURN QUERY SELECT ARRAY(SELECT map[w] FROM unnest(s.words) w)
    FROM sentence s WHERE s.corpus_id = corpus AND s.id % every = 0;
END $$;
COMMENT ON FUNCTION lm_tested IS 'A corpus, or the part that a model held out, in that model''s ids';

CREATE OR REPLACE FUNCTION lm_perplexity(
    lm text, corpus text, held_out boolean DEFAULT false, dictionary_bound bigint DEFAULT NULL)
RETURNS TABLE (tokens bigint, oov bigint, oov_rate float8, perplexity float8, perplexity_without_oov float8,
               perplexity_from_oov float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    model int := object_id('lm', lm);
    model_order int := setting(model, 'order');
    -- IRSTLM shares the probability of <unk> among all words up to a bound on the dictionary's size.
    penalty float8 := log(greatest(dictionary_bound - (SELECT count(*) FROM lm_word WHERE lm_id = model), 1));
BEGIN
    RETURN QUERY
    WITH seen AS (
        SELECT w.history, w.word, count(*) AS n
        FROM lm_tested(model, object_id('corpus', corpus), held_out) s, lm_windows(s.ids, model_order) w GROUP BY 1, 2
    ), total AS (
        SELECT sum(n)::bigint AS n, coalesce(sum(n) FILTER (WHERE word = 1), 0)::bigint AS unknown,
               sum(n * step.logp) AS logp, sum(n * step.logp) FILTER (WHERE word <> 1) AS known_logp
        FROM seen, LATERAL (SELECT * FROM lm_step(model, seen.history, seen.word) OFFSET 0) step
    )
    SELECT n, unknown, 100 * unknown / n::float8, whole, known, whole - known
    FROM total,
         LATERAL (SELECT 10 ^ ((unknown * penalty - logp) / n), 10 ^ (-known_logp / (n - unknown))) p (whole, known);
END $$;
COMMENT ON FUNCTION lm_perplexity IS 'The figures of the report''s section 6.4. Tokens include sentence ends';

CREATE OR REPLACE FUNCTION lm_growth(lm text, corpus text, held_out boolean DEFAULT false)
RETURNS TABLE (count_above int, entries bigint, percent float8, oov_rate float8)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    model int := object_id('lm', lm);
BEGIN
    IF setting(model, 'corpus') IS NULL THEN
        RAISE 'an imported model has no counts';
    END IF;
    RETURN QUERY
    WITH trained AS (
        SELECT ('x' || encode(u.key, 'hex'))::bit(32)::int AS id, u.count
        FROM ngram_block b, unnest(b.keys, b.counts) u (key, count)
        WHERE b.lm_id = model AND b.n = 1 AND u.key > int4send(3)
    ), tested AS (
        SELECT id, count(*) AS tokens FROM lm_tested(model, object_id('corpus', corpus), held_out) s, unnest(s.ids) id
        GROUP BY id
    ), binned AS (
        SELECT least(coalesce(count, 0), 10) AS count, count(count) AS entries, sum(tokens) AS tokens
        FROM trained FULL JOIN tested USING (id) GROUP BY 1
    )
    SELECT k, coalesce(sum(b.entries) FILTER (WHERE b.count > k), 0)::bigint,
           (100 * coalesce(sum(b.entries) FILTER (WHERE b.count > k), 0) / nullif(sum(b.entries), 0))::float8,
           (100 * coalesce(sum(b.tokens) FILTER (WHERE b.count <= k), 0) / sum(b.tokens))::float8
    FROM generate_series(0, 9) k, binned b GROUP BY k ORDER BY k;
END $$;
COMMENT ON FUNCTION lm_growth IS
    'The dictionary growth curve (Table 3): words seen more than k times, and the OOV rate with only those';

CREATE OR REPLACE VIEW ngram AS
SELECT o.name AS lm, b.n::int, array_to_string(spelt.words, ' ') AS text, spelt.words, u.count, u.logp,
       coalesce((SELECT k.weights[array_position(k.keys, h.history)] FROM backoff_block k
                 WHERE k.lm_id = b.lm_id AND k.n = b.n AND k.first <= h.history
                 ORDER BY k.first DESC LIMIT 1), 0) AS backoff
FROM object o JOIN ngram_block b ON b.lm_id = o.id,
     unnest(b.keys, b.counts, b.logps) u (key, count, logp),
     LATERAL (SELECT substr(u.key, 4 * b.n - 3) || substr(u.key, 1, 4 * b.n - 4) AS history) h,
     LATERAL (SELECT ARRAY(
         SELECT (SELECT w.text FROM lm_word w WHERE w.lm_id = b.lm_id
                 AND w.id = ('x' || encode(substr(h.history, 4 * i - 3, 4), 'hex'))::bit(32)::int)
         FROM generate_series(b.n, 1, -1) i) AS words) spelt
WHERE o.kind = 'lm';
COMMENT ON VIEW ngram IS 'N-grams as text. Narrow it by lm, n and count before text, which is spelt out row by row';
COMMENT ON COLUMN ngram.count IS 'The raw count; NULL in an imported model';
COMMENT ON COLUMN ngram.logp IS 'log10 P(last word | the words before)';
COMMENT ON COLUMN ngram.backoff IS 'log10 of the back-off weight of this n-gram as a history';

CREATE OR REPLACE FUNCTION lm_next(lm text, history text DEFAULT '') RETURNS TABLE (word text, count bigint, logp real)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    model int := object_id('lm', lm);
    prefix bytea := coalesce((
        SELECT string_agg(int4send(CASE WHEN t.token = '<s>' THEN 2 ELSE w.id END), ''::bytea ORDER BY t.i DESC)
        FROM string_to_table(history, ' ') WITH ORDINALITY t (token, i),
             lm_word_id(model, lm_unit(setting(model, 'unit'), setting(model, 'lowercase')::boolean,
                                       token, token, token, token)) w), '');
    size int := length(prefix) / 4 + 1;
    start bytea := (
        SELECT first FROM ngram_block WHERE lm_id = model AND n = size AND first <= prefix ORDER BY first DESC LIMIT 1);
BEGIN
    RETURN QUERY
    SELECT (SELECT w.text FROM lm_word w
            WHERE w.lm_id = model AND w.id = ('x' || encode(substr(u.key, 4 * size - 3), 'hex'))::bit(32)::int),
           u.count, u.logp
    FROM ngram_block b, unnest(b.keys, b.counts, b.logps) u (key, count, logp)
    WHERE b.lm_id = model AND b.n = size AND b.first BETWEEN coalesce(start, prefix) AND prefix || '\xff'::bytea
      AND substr(u.key, 1, length(prefix)) = prefix ORDER BY u.logp DESC;
END $$;
COMMENT ON FUNCTION lm_next IS 'The stored n-grams that continue a history, through the index';
