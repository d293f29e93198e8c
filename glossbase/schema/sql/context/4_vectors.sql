-- The space of word vectors.

CREATE OR REPLACE FUNCTION vector_of(r resources, lemma int) RETURNS TABLE (embedding halfvec)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT v.embedding FROM word_vector v WHERE v.vectors_id = (r).vectors AND v.lemma_id = lemma OFFSET 0;
END;
COMMENT ON FUNCTION vector_of IS 'A lemma''s vector, if it has one';

CREATE OR REPLACE FUNCTION scaled(embedding halfvec, factor float8) RETURNS vector LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN embedding::vector * array_fill(factor::real, ARRAY[coalesce(vector_dims(embedding), 1)])::vector;
COMMENT ON FUNCTION scaled IS 'A vector times a number';

CREATE OR REPLACE FUNCTION context_vector(r resources, context context_word[]) RETURNS halfvec LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    -- Rare words and near words count most.
    RETURN (SELECT l2_normalize(sum(scaled(
                v.embedding, t.share * greatest(ln(r.tokens / t.count) - 6, 0.1) / sqrt(c.distance))))::halfvec
            FROM unnest(context) c, unnest(c.ids[:4], c.shares[:4], c.counts[:4]) t (id, share, count),
                 vector_of(r, t.id) v);
END $$;
COMMENT ON FUNCTION context_vector IS 'The translated context as one word vector';

CREATE OR REPLACE FUNCTION nearest_words(r resources, target halfvec, wanted text[], most int)
RETURNS TABLE (id int, key text, text text, similarity float8) LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT l.id, l.key, l.text, -v.distance
    FROM (SELECT lemma_id, embedding <#> target AS distance FROM word_vector
          WHERE vectors_id = r.vectors AND target IS NOT NULL AND pos_fits(pos, wanted) ORDER BY 2 LIMIT most) v,
         LATERAL (SELECT * FROM lemma l WHERE l.corpus_id = r.corpus AND l.id = v.lemma_id OFFSET 0) l
$$;
COMMENT ON FUNCTION nearest_words IS 'Nearest neighbours in the space over all words';

CREATE OR REPLACE FUNCTION similar_words(vectors text, word text, most int DEFAULT 20, pos text DEFAULT NULL)
RETURNS TABLE (lemma text, part_of_speech text, similarity float8, frequency bigint) LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
DECLARE
    space int := object_id('vectors', vectors);
    corpus int := (SELECT input_id FROM dependency WHERE object_id = space);
    own word_vector := (SELECT v FROM lemma_of(corpus, fold(word)) l JOIN word_vector v ON v.lemma_id = l.id
                        WHERE v.vectors_id = space);
BEGIN
    IF own IS NULL THEN
        RAISE '% has no vector: it is no content word seen % times', quote_literal(word), setting(space, 'min_count')
            USING ERRCODE = 'no_data_found';
    END IF;
    IF pos IS NOT NULL THEN PERFORM require_tags(corpus); END IF;
    RETURN QUERY
    SELECT l.text, l.pos, -v.distance, l.count FROM (
        SELECT v.lemma_id, v.embedding <#> own.embedding AS distance FROM word_vector v
        WHERE v.vectors_id = space AND v.lemma_id <> own.lemma_id AND v.pos = coalesce(upper(similar_words.pos), v.pos)
        ORDER BY 2, 1 LIMIT most) v
    JOIN lemma l ON l.corpus_id = corpus AND l.id = v.lemma_id ORDER BY v.distance, l.id;
END $$;
COMMENT ON FUNCTION similar_words IS 'A lemma''s nearest lemmas, by cosine';
