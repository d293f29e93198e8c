-- Patterns. One is a JSON array of elements, each with "min" and "max" unless it stands once:
--   {"where": condition}            a token, perhaps with "labels": [...]; the target's label is "@"
--   {"any": [pattern, ...]}         alternatives
--   {"ahead": condition}            the next token, which is no part of the match
--   {"at": "start"}, {"at": "end"}  the sentence's
--   {"given": condition}            a constraint on the labelled tokens, among them match and matchend
--   {"within": n}                   the match so far has at most n tokens
-- Python turns CQL into this. Plain words are turned here, so that SQL and the command agree.

CREATE OR REPLACE FUNCTION looks_like_cql(query text) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN query ~ $re$(?x) "[^"]*" | ^\s*["\[] . | \[.*\] | \[\s*\w+\s*!?= | (^|[\s(@:])'[^']+'($|[\s)%?*+{|])
                      | </?[a-z_]+\s*/?> | ^\s*(word|lemma|pos|tag)\s*!?= | ^\s*[“„‘].*[”“’] | ::
                      | \.[*+] | \(.*\|.*\) | \)[?*+] | \\[a-zA-Z] | \{\d+(,\d*)?\}$re$;
COMMENT ON FUNCTION looks_like_cql IS 'Whether a query is CQL, or a try at it, and so is never searched as text';

CREATE OR REPLACE FUNCTION word_element(corpus int, word text) RETURNS jsonb LANGUAGE sql STABLE
RETURN (SELECT CASE
    WHEN setting(corpus, 'attributes') LIKE '%"surface"%' THEN jsonb_build_object('any', jsonb_build_array(
        jsonb_build_array(token),
        jsonb_build_array(
            jsonb_build_object('where', jsonb_build_object('attribute', 'surface', 'value', word, 'ignore_case', true)),
            '{"where": {"attribute": "surface", "value": ""}}'::jsonb)))
    ELSE token END
    FROM jsonb_build_object('where', jsonb_build_object('or', jsonb_build_array(
        jsonb_build_object('attribute', 'form', 'value', word, 'ignore_case', true),
        jsonb_build_object('attribute', 'lemma', 'value', word, 'ignore_case', true)))) token);
COMMENT ON FUNCTION word_element IS 'A plain word is a form, a lemma or a contraction, in any case';

CREATE OR REPLACE FUNCTION chunk_cuts(corpus int, chunk text) RETURNS SETOF text[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    ways jsonb[] := ARRAY['[[]]'::jsonb];  -- ways[n + 1] has those for the first n characters
BEGIN
    FOR size IN 1..CASE WHEN chunk ~ unspaced_letter() AND length(chunk) <= 100 THEN length(chunk) ELSE 0 END LOOP
        ways := ways || (SELECT coalesce(jsonb_agg(way), '[]') FROM (
            SELECT way || to_jsonb(last) AS way
            FROM generate_series(greatest(size - 20, 0), size - 1) cut, substr(chunk, cut + 1, size - cut) last,
                 jsonb_array_elements(ways[cut + 1]) way
            WHERE EXISTS (SELECT FROM word WHERE corpus_id = corpus AND key = last OFFSET 0)
            ORDER BY jsonb_array_length(way), cut LIMIT 12) best);
    END LOOP;
    RETURN QUERY SELECT ARRAY(SELECT jsonb_array_elements_text(way)) FROM jsonb_array_elements(ways[length(chunk) + 1]) way;
    IF NOT FOUND THEN RETURN NEXT chunk_tokens(corpus, chunk); END IF;
END $$;
COMMENT ON FUNCTION chunk_cuts IS
    'Where word breaks depend on the sentence, the shortest ways to cut a text into the corpus''s tokens; else the one way';

CREATE OR REPLACE FUNCTION chunk_pattern(corpus int, chunk text, literal boolean) RETURNS jsonb LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
BEGIN
    IF literal OR chunk !~ '\*|\?[^?!."]|.\|.' THEN
        RETURN (SELECT CASE count(*) WHEN 1 THEN jsonb_agg(pattern) -> 0
                       ELSE jsonb_build_array(jsonb_build_object('any', jsonb_agg(pattern))) END
                FROM (SELECT (SELECT jsonb_agg(word_element(corpus, token)) FROM unnest(cut) token) AS pattern
                      FROM chunk_cuts(corpus, chunk) cut) patterns);
    ELSIF chunk ~ '.\|.' THEN
        RETURN jsonb_build_array(jsonb_build_object('any', (
            SELECT jsonb_agg(chunk_pattern(corpus, one, false)) FROM string_to_table(chunk, '|') one WHERE one <> '')));
    END IF;
    RETURN jsonb_build_array(jsonb_build_object('where', CASE WHEN chunk <> '*' THEN jsonb_build_object(
        'attribute', 'lower', 'regex', true,
        'value', replace(replace(regexp_replace(chunk, '[.^$+()\[\]{}|\\]', '\\\&', 'g'), '*', '.*'), '?', '.')) END));
END $$;
COMMENT ON FUNCTION chunk_pattern IS 'Text between spaces, where * and ? are wildcards and | parts alternatives';

CREATE OR REPLACE FUNCTION as_pattern(corpus int, query text) RETURNS jsonb LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
DECLARE
    literal boolean := query LIKE '{"text":%';
    chunks text[] := regexp_split_to_array(
        btrim(fold(CASE WHEN literal THEN query::jsonb ->> 'text' ELSE query END), E' \t\r\n'), '[ \t\r\n]+');
BEGIN
    IF query ~ '^\[\s*\{' THEN RETURN (query::jsonb); END IF;
    IF NOT literal AND looks_like_cql(query) THEN
        RAISE 'SQL takes words or a JSON pattern, and this is CQL; the command line prints its pattern'
            USING HINT = 'see kwic --sql QUERY';
    END IF;
    IF chunks = '{""}' OR cardinality(chunks) > 32 THEN RAISE 'a query has from 1 to 32 tokens'; END IF;
    RETURN (SELECT jsonb_agg(element) FROM unnest(chunks) chunk,
                   jsonb_array_elements(chunk_pattern(corpus, chunk, literal)) element);
END $$;
COMMENT ON FUNCTION as_pattern IS 'A JSON pattern as it is, or that of plain words. {"text": ...} has no wildcards';

CREATE OR REPLACE FUNCTION elements(pattern jsonb)
RETURNS TABLE (place int, element jsonb, fewest int, most int) LANGUAGE sql IMMUTABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT n::int, e, coalesce((e -> 'min')::int, 1), coalesce((e -> 'max')::int, 1)
    FROM jsonb_array_elements(pattern) WITH ORDINALITY t (e, n);
END;
COMMENT ON FUNCTION elements IS 'A pattern''s elements, with how often each stands';

CREATE OR REPLACE FUNCTION pattern_length(pattern jsonb, OUT shortest float8, OUT longest float8)
LANGUAGE plpgsql IMMUTABLE SET search_path FROM CURRENT AS $$
BEGIN
    SELECT coalesce(sum(fewest * low), 0), coalesce(sum(most * high), 0) INTO shortest, longest
    FROM elements(pattern), LATERAL (
        SELECT coalesce(min(l.shortest), (element ? 'where')::int), coalesce(max(l.longest), (element ? 'where')::int)
        FROM jsonb_array_elements(element -> 'any') one, pattern_length(one) l) own (low, high);
END $$;
COMMENT ON FUNCTION pattern_length IS 'The fewest and the most tokens that a pattern can match';
