-- Corpora as text. OFFSET 0 keeps a lookup an index probe per row, where the planner,
-- which cannot see into arrays, would hash a whole vocabulary.

CREATE OR REPLACE FUNCTION spell(corpus int, words int[], glued smallint[], first int DEFAULT 1, last int DEFAULT 32767)
RETURNS text LANGUAGE plpgsql STABLE PARALLEL SAFE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN (
        SELECT coalesce(rtrim(string_agg(
                   CASE WHEN NOT whole THEN form WHEN span < 0 THEN '' ELSE surface END
                   || CASE WHEN i = ANY (glued) OR whole AND goes_on THEN '' ELSE ' ' END, '' ORDER BY i)), '')
        FROM generate_series(greatest(first, 1), least(last, cardinality(words))) i, LATERAL (
            SELECT form, attributes ->> 'surface' AS surface, (attributes ->> 'span')::int AS span FROM word w
            WHERE w.corpus_id = corpus AND w.id = words[i] OFFSET 0) w, LATERAL (
            -- A contraction shows its surface, unless only some of its words are asked for.
            SELECT span IS NOT NULL AND i + least(span, 0) >= first AND i + greatest(span - 1, 0) <= last AS whole,
                   span IS NOT NULL AND EXISTS (SELECT FROM word n WHERE n.corpus_id = corpus AND n.id = words[i + 1]
                                                AND n.attributes ->> 'surface' = '' OFFSET 0) AS goes_on OFFSET 0) c);
END $$;
COMMENT ON FUNCTION spell IS 'The text of a sentence''s tokens from first to last, spaced as in the original';

CREATE OR REPLACE FUNCTION unspaced_letter() RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN '[\u0e01-\u0ece\u1000-\u103f\u1780-\u17d3\u3005-\u9fff]';
COMMENT ON FUNCTION unspaced_letter IS 'A regular expression for a letter of a script that has no spaces between words';

CREATE OR REPLACE FUNCTION closed_up(phrase text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN regexp_replace(phrase, '(?<=' || unspaced_letter() || ') (?=' || unspaced_letter() || ')', '', 'g');
COMMENT ON FUNCTION closed_up IS 'A phrase without the spaces between its tokens, in a script that has none';

CREATE OR REPLACE VIEW sentence_text AS
SELECT c.name AS corpus, s.id AS sentence, s.document_id AS document, spell(s.corpus_id, s.words, s.glued) AS text,
       cardinality(s.words) AS tokens,
       (SELECT d.metadata FROM document d WHERE d.corpus_id = s.corpus_id AND d.id = s.document_id)
           || coalesce(s.metadata, '{}') AS metadata
FROM object c JOIN sentence s ON s.corpus_id = c.id WHERE c.kind = 'corpus';
COMMENT ON VIEW sentence_text IS 'Sentences as text';
COMMENT ON COLUMN sentence_text.metadata IS 'The document''s metadata, overlaid with the sentence''s own';

CREATE OR REPLACE VIEW token AS
SELECT c.name AS corpus, s.id AS sentence, s.document_id AS document, t.position::int, w.form, w.lemma, w.tag, w.pos,
       NOT t.position = ANY (s.glued) AS space_after, w.attributes
FROM object c JOIN sentence s ON s.corpus_id = c.id,
     unnest(s.words) WITH ORDINALITY t (id, position),
     LATERAL (SELECT * FROM word w WHERE w.corpus_id = s.corpus_id AND w.id = t.id OFFSET 0) w
WHERE c.kind = 'corpus';
COMMENT ON VIEW token IS 'One row per token. No index serves a condition on form or lemma here; kwic() uses one';
COMMENT ON COLUMN token.position IS 'Within the sentence, from 1';
COMMENT ON COLUMN token.pos IS 'Universal part of speech; X if unknown';

CREATE OR REPLACE VIEW vocabulary AS
SELECT c.name AS corpus, w.form, w.lemma, w.tag, w.pos, sum(w.count)::bigint AS count
FROM object c JOIN word w ON w.corpus_id = c.id WHERE c.kind = 'corpus' GROUP BY 1, 2, 3, 4, 5;
COMMENT ON VIEW vocabulary IS 'Each corpus''s distinct words with their counts';
