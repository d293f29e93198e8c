-- Concordance lines.

CREATE OR REPLACE FUNCTION beside(corpus int, document bigint, first bigint, last bigint) RETURNS text
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT string_agg(spell(corpus, words, glued), ' ' ORDER BY id) FROM sentence
    WHERE corpus_id = corpus AND id BETWEEN first AND last AND document_id = document
$$;
COMMENT ON FUNCTION beside IS 'The text of a run of sentences, as far as they belong to a document';

CREATE OR REPLACE FUNCTION concordance(
    corpus text, query text, most bigint DEFAULT 50, width int DEFAULT 8, sort text DEFAULT 'position',
    sample bigint DEFAULT NULL, seed int DEFAULT 0, filter jsonb DEFAULT NULL, context int DEFAULT NULL)
RETURNS TABLE (sentence bigint, "left" text, match text, "right" text, aligned text, metadata jsonb)
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    the_corpus int := object_id('corpus', corpus);
    other int := object_id('corpus', setting(the_corpus, 'aligned_with'));
BEGIN
    IF sort NOT IN ('position', 'left', 'right', 'match') THEN RAISE 'sort by position, left, right or match'; END IF;
    IF context IS NOT NULL THEN width := 10000; END IF;
    RETURN QUERY
    WITH drawn AS (
        SELECT * FROM matches(corpus, query, filter, CASE WHEN sort = 'position' AND sample IS NULL THEN most END) m
        ORDER BY CASE WHEN sample IS NOT NULL THEN hashint8extended(m.sentence_id * 16384 + m.first, seed) END
        LIMIT sample
    ), shown AS (
        SELECT m.*, CASE WHEN sort <> 'position' THEN ARRAY(
            SELECT (SELECT w.key FROM word w WHERE w.corpus_id = the_corpus AND w.id = s.words[i])
            FROM sentence s, generate_series(
                CASE sort WHEN 'left' THEN m.first - 1 WHEN 'right' THEN m.last + 1 ELSE m.first END,
                CASE sort WHEN 'left' THEN greatest(m.first - 3, 1)
                          WHEN 'right' THEN least(m.last + 3, cardinality(s.words)) ELSE m.last END,
                CASE sort WHEN 'left' THEN -1 ELSE 1 END) i
            WHERE s.corpus_id = the_corpus AND s.id = m.sentence_id) END COLLATE "und-x-icu" AS sort_key
        FROM drawn m ORDER BY sort_key, m.sentence_id, m.first LIMIT most
    )
    SELECT s.id,
           rtrim(concat_ws(
               ' ', CASE WHEN context > 0 THEN beside(the_corpus, s.document_id, s.id - context, s.id - 1) END,
               spell(the_corpus, s.words, s.glued, m.first - width, m.first - 1))),
           spell(the_corpus, s.words, s.glued, m.first, m.last),
           ltrim(concat_ws(
               ' ', spell(the_corpus, s.words, s.glued, m.last + 1, m.last + width),
               CASE WHEN context > 0 THEN beside(the_corpus, s.document_id, s.id + 1, s.id + context) END)),
           (SELECT spell(other, o.words, o.glued) FROM sentence o WHERE o.corpus_id = other AND o.id = s.id),
           (SELECT d.metadata FROM document d WHERE d.corpus_id = the_corpus AND d.id = s.document_id)
               || coalesce(s.metadata, '{}')
    FROM shown m, LATERAL (SELECT * FROM sentence s WHERE s.corpus_id = the_corpus AND s.id = m.sentence_id OFFSET 0) s
    ORDER BY m.sort_key, m.sentence_id, m.first;
END $$;
COMMENT ON FUNCTION concordance IS 'kwic, or with context the whole sentence and so many on each side of it';

CREATE OR REPLACE FUNCTION kwic(
    corpus text, query text, most bigint DEFAULT 50, width int DEFAULT 8, sort text DEFAULT 'position',
    sample bigint DEFAULT NULL, seed int DEFAULT 0, filter jsonb DEFAULT NULL)
RETURNS TABLE (sentence bigint, "left" text, match text, "right" text, aligned text, metadata jsonb)
LANGUAGE sql STABLE SET search_path FROM CURRENT AS $$
    SELECT * FROM concordance(corpus, query, most, width, sort, sample, seed, filter)
$$;
COMMENT ON FUNCTION kwic IS
    'Concordance lines for words or a JSON pattern; `glossbase kwic --sql` writes the call for a CQL query';
