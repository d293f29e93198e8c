-- Finding a word or a phrase in a corpus.

CREATE OR REPLACE FUNCTION pos_fits(pos text, wanted text[]) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN pos IS NULL OR wanted IS NULL OR pos = 'X' OR pos = ANY (wanted)
    OR CASE pos WHEN 'PROPN' THEN 'NOUN' WHEN 'AUX' THEN 'VERB'
                WHEN 'ADJ' THEN 'ADV' WHEN 'ADV' THEN 'ADJ' ELSE pos END = ANY (wanted);
COMMENT ON FUNCTION pos_fits IS
    'Unknown parts of speech fit anything, and so do those that taggers mix up with the wanted one';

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
    SELECT l.id, l.key, l.text, l.pos, l.content, l.count
    FROM (SELECT) one LEFT JOIN lemma_by_key(corpus, wanted) own ON true, LATERAL (
        (SELECT l.id, l.key, l.text, l.pos, l.content, l.count
         FROM (SELECT w.lemma_id, w.count, w.pos FROM word w WHERE w.corpus_id = corpus AND w.key = wanted
               AND (own.count >= 100 AND own.pos NOT IN ('PROPN', 'X')) IS NOT TRUE  -- no slip of a tagger is so common
               ORDER BY w.count + 0 DESC, w.id + 0 LIMIT 1) w,
              LATERAL (SELECT l.id, l.key, l.text, l.pos, l.content, l.count FROM lemma l
                       WHERE l.corpus_id = corpus AND l.id = w.lemma_id OFFSET 0) l
         -- A word of another class holds its own unless it is very rare: the noun Würde, beside würde.
         WHERE w.count > coalesce(own.count, 0) * CASE WHEN own.pos IN ('PROPN', 'X', w.pos) THEN 1 ELSE 100 END)
        UNION ALL SELECT own.id, own.key, own.text, own.pos, own.content, own.count WHERE own.id IS NOT NULL
        LIMIT 1) l;
END;
COMMENT ON FUNCTION lemma_of IS
    'The lemma with this key; but that of the form with it, if there is none or the form is commoner: fund for funds';

CREATE OR REPLACE FUNCTION pos_frequency(corpus int, of_lemma int, wanted text[])
RETURNS TABLE (count bigint, spelling text) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT coalesce(sum(w.count), 0)::bigint, (array_agg(w.lemma ORDER BY w.count DESC, w.id))[1] FROM word w
    WHERE w.corpus_id = corpus AND w.lemma_id = of_lemma AND pos_fits(w.pos, wanted);
END;
COMMENT ON FUNCTION pos_frequency IS
    'How often a lemma occurs as one of the wanted parts of speech, and how it is spelt';

CREATE OR REPLACE FUNCTION chunk_tokens(corpus int, chunk text) RETURNS text[] LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    cut int;
BEGIN
    IF chunk COLLATE "und-x-icu" !~ ('\W|' || unspaced_letter())
       OR EXISTS (SELECT FROM word WHERE corpus_id = corpus AND key = chunk) THEN
        RETURN ARRAY[chunk];
    END IF;
    -- The longest start that is a token, and that ends at punctuation, at a clitic or in a script without spaces.
    SELECT max(i) INTO cut FROM generate_series(1, least(length(chunk) - 1, 60)) i
    WHERE (substr(chunk, i, 2) COLLATE "und-x-icu" ~ ('[^\w-]|' || unspaced_letter()) OR substr(chunk, i + 2, 1) = '''')
      AND EXISTS (SELECT FROM word WHERE corpus_id = corpus AND key = left(chunk, i) OFFSET 0);
    RETURN CASE WHEN cut IS NULL THEN ARRAY[chunk]
                ELSE left(chunk, cut) || chunk_tokens(corpus, substr(chunk, cut + 1)) END;
END $$;
COMMENT ON FUNCTION chunk_tokens IS 'Folded text without spaces, split as the corpus splits it: do n''t, z. b.';

CREATE OR REPLACE FUNCTION term_tokens(corpus int, term text) RETURNS text[] LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path FROM CURRENT AS $$
BEGIN
    IF term COLLATE "und-x-icu" !~ ('[^\w -]|' || unspaced_letter()) THEN RETURN string_to_array(term, ' '); END IF;
    RETURN ARRAY(SELECT unnest(chunk_tokens(corpus, chunk)) FROM string_to_table(term, ' ') chunk);
END $$;
COMMENT ON FUNCTION term_tokens IS 'A folded term as the corpus''s tokens';

CREATE OR REPLACE FUNCTION lemma_ids(corpus int, term text) RETURNS int[] LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    part text;
    found_id int;
    ids int[];
BEGIN
    FOREACH part IN ARRAY term_tokens(corpus, term) LOOP
        SELECT id INTO found_id FROM lemma_of(corpus, part);
        IF NOT FOUND THEN RETURN NULL; END IF;
        ids := ids || found_id;
    END LOOP;
    RETURN ids;
END $$;
COMMENT ON FUNCTION lemma_ids IS
    'The lemma of each word of a folded term, found as a lemma or else as a form; NULL if one is missing';

CREATE OR REPLACE FUNCTION run_start(lemmas int[], phrase int[]) RETURNS int LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT min(i) FROM unnest(array_positions(lemmas, phrase[1])) i
        WHERE lemmas[i:i + cardinality(phrase) - 1] = phrase);
COMMENT ON FUNCTION run_start IS 'Where a run of ids first occurs in another array, or NULL';

CREATE OR REPLACE FUNCTION occurrences(corpus int, term text, by_form boolean DEFAULT false)
RETURNS TABLE (sentence_id bigint, start int, lemmas int[]) LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path FROM CURRENT SET enable_seqscan = off AS $$
DECLARE
    phrase int[] := lemma_ids(corpus, term);
    parts text[] := term_tokens(corpus, term);
    forms int[];
BEGIN
    IF by_form THEN
        forms := ARRAY(SELECT id FROM word WHERE corpus_id = corpus AND key = parts[1]);
        RETURN QUERY
        SELECT s.id, hit.i, s.lemmas FROM sentence s, LATERAL (
            SELECT i FROM unnest(forms) form, unnest(array_positions(s.words, form)) i
            WHERE NOT EXISTS (
                SELECT FROM generate_series(2, cardinality(parts)) k WHERE parts[k] IS DISTINCT FROM
                    (SELECT key FROM word w WHERE w.corpus_id = corpus AND w.id = s.words[i + k - 1]))
            ORDER BY i LIMIT 1) hit
        WHERE s.corpus_id = corpus AND s.words && forms;
    ELSIF cardinality(phrase) = 1 THEN
        RETURN QUERY SELECT s.id, array_position(s.lemmas, phrase[1]), s.lemmas
        FROM sentence s WHERE s.corpus_id = corpus AND s.lemmas @> phrase;
    ELSIF phrase IS NOT NULL THEN
        RETURN QUERY SELECT * FROM (
            SELECT s.id, run_start(s.lemmas, phrase) AS i, s.lemmas
            FROM sentence s WHERE s.corpus_id = corpus AND s.lemmas @> phrase OFFSET 0) hit WHERE i IS NOT NULL;
    END IF;
END $$;
COMMENT ON FUNCTION occurrences IS
    'The sentences with a folded term, by lemma or by form, and where it first stands in each';

CREATE OR REPLACE FUNCTION term_frequency(corpus int, term text, by_form boolean DEFAULT false)
RETURNS bigint LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    IF cardinality(term_tokens(corpus, term)) > 1 THEN
        RETURN (SELECT count(*) FROM occurrences(corpus, term, by_form));
    ELSIF by_form THEN
        RETURN (SELECT coalesce(sum(count), 0) FROM word WHERE corpus_id = corpus AND key = term);
    END IF;
    RETURN coalesce((SELECT count FROM lemma_of(corpus, term)), 0);
END $$;
COMMENT ON FUNCTION term_frequency IS 'Tokens of a folded word, or sentences with a folded phrase';

CREATE OR REPLACE FUNCTION samples(
    corpus int, term text, size int DEFAULT 5000, seed int DEFAULT 0, by_form boolean DEFAULT false)
RETURNS TABLE (sentence_id bigint, start int, lemmas int[]) LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT * FROM occurrences(corpus, term, by_form) o ORDER BY hashint8extended(o.sentence_id, seed) LIMIT size;
END;
COMMENT ON FUNCTION samples IS 'A seeded random sample of the sentences with a term (report, 7.1.1)';
