-- Translating without Python.

CREATE OR REPLACE FUNCTION translate_word(
    sentence text, corpus text, dictionary text, method text DEFAULT 'default', pos text DEFAULT NULL,
    most int DEFAULT 10)
RETURNS TABLE (translation text, score float8, origin text, frequency bigint, evidence text[], example text)
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    r resources := resources_named(corpus, ARRAY[dictionary], vectors => (
        SELECT name FROM object JOIN dependency ON object_id = id
        WHERE kind = 'vectors' AND input_id = object_id('corpus', corpus) AND stale IS NULL ORDER BY id DESC LIMIT 1));
    parts text[] := regexp_match(fold(sentence), '^([^[]*)\[([^]]*\S[^]]*)\](.*)$');
    p marked_word;
    q question;
    how jsonb := shipped_data('method ' || method);
BEGIN
    IF parts IS NULL THEN RAISE 'mark the word to translate with brackets, as in: the river [bank]'; END IF;
    IF (how -> 'in_python')::boolean IS NOT FALSE THEN
        RAISE 'in SQL the methods are %', (SELECT string_agg(substr(name, 8), ', ') FROM shipped
                                           WHERE data -> 'in_python' = 'false');
    END IF;
    SELECT array_agg(m[1] ORDER BY part, i), count(*) FILTER (WHERE part = 1) + 1, count(*) FILTER (WHERE part <= 2)
    INTO p.forms, p.first, p.last
    FROM unnest(parts) WITH ORDINALITY s (text, part),
         regexp_matches(s.text COLLATE "und-x-icu", '\w+(?:[-'']\w+)*|\S', 'g') WITH ORDINALITY t (m, i);
    p.lemmas := p.forms;
    p.word := array_to_string(p.forms[p.first:p.last], ' ');
    p.pos := CASE WHEN pos IS NOT NULL THEN ARRAY[upper(pos)] END;
    q := ask(r, p, CASE WHEN how -> 'generates' = 'false' THEN '{dictionary}'::text[] END);
    RETURN QUERY
    SELECT c.translation, c.score, c.origin, c.frequency, c.evidence, example(r, c.translation, q.context, c.evidence)
    FROM (SELECT * FROM rank_candidates(q, how -> CASE WHEN r.vectors IS NULL THEN 'counts' ELSE 'weights' END)
          LIMIT most) c;
END $$;
COMMENT ON FUNCTION translate_word IS
    'The command translate in plain SQL, which has no lemmatiser: mark the word in its dictionary form';
