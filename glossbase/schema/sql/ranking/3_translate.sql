-- Translating without Python. SQL has no tagger: regular endings stand in for it.

CREATE OR REPLACE FUNCTION untagged_word(r resources, sentence text, pos text) RETURNS marked_word
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    parts text[] := regexp_match(plain(sentence), '^([^[]*)\[([^]]*\S[^]]*)\](.*)$');
    p marked_word;
BEGIN
    IF parts IS NULL THEN RAISE 'mark the word to translate with brackets, as in: the river [bank]'; END IF;
    SELECT array_agg(m[1] ORDER BY part, i), count(*) FILTER (WHERE part = 1) + 1, count(*) FILTER (WHERE part <= 2)
    INTO p.written, p.first, p.last
    FROM unnest(parts) WITH ORDINALITY s (text, part),
         regexp_matches(s.text COLLATE "und-x-icu", '\w+(?:[-'']\w+)*|\S', 'g') WITH ORDINALITY t (m, i);
    p.pos := CASE WHEN pos IS NOT NULL THEN ARRAY[upper(pos)] END;
    p.forms := ARRAY(SELECT fold(form) FROM unnest(p.written) form);
    p.lemmas := ARRAY(SELECT lookup_spelling(r, form || regular_bases(r.source, form), NULL) FROM unnest(p.forms) form);
    LOOP  -- once more without an article, as in Ranker.as_listed
        p.word := array_to_string(p.forms[p.first:p.last], ' ');
        p.word := lookup_spelling(r, p.word || regular_bases(r.source, p.word), p.pos);
        EXIT WHEN p.first = p.last OR EXISTS (SELECT FROM entries(r, p.word, r.lang))
            OR CASE WHEN array_to_string(p.written[:p.first - 1], '') ~ '(^|[.!?:;•(–—-])["''“„‘«»]*$'
                      OR parts[2] COLLATE "und-x-icu" !~ '[[:lower:]]'
                    THEN p.forms[p.first] ELSE p.written[p.first] END <> ALL ((r.source).article_forms);
        p.first := p.first + 1;
    END LOOP;
    WITH matched AS (
        SELECT origin, g.*, a, b, b - a + 1 AS size,
               CASE WHEN b - a > p.last - p.first THEN array_to_string(p.written[a:b], ' ') END AS span,
               rank() OVER (PARTITION BY a, b ORDER BY g.term_key <> array_to_string(p.forms[a:b], ' '),
                            a > 1 AND is_cased(g.term, g.case_sensitive) DESC) AS nearness
        FROM generate_series(greatest(p.first - 5, 1), p.first) a,
             generate_series(p.last, least(p.last + 5, cardinality(p.written))) b,
             rulers(r), rulings(owners, r.lang, regular_bases(r.source, array_to_string(p.forms[a:b], ' '))) g
        WHERE (a < b OR pos_fits(g.pos, p.pos))
          AND fits_case(g.term, g.case_sensitive, array_to_string(p.written[a:b], ' '), a = 1)
    )
    -- As in TermMatcher: the nearest terms hide the others, but a mere ban hides only its translation.
    SELECT jsonb_agg(m) INTO p.terms FROM matched m WHERE nearness = 1 OR NOT EXISTS (
        SELECT FROM matched near WHERE (a, b, nearness) = (m.a, m.b, 1)
        AND (NOT forbidden OR is_cased(term, case_sensitive) OR key = m.key));
    RETURN p;
END $$;
COMMENT ON FUNCTION untagged_word IS 'A sentence with a word in brackets, read without a tagger';

CREATE OR REPLACE FUNCTION stored_draft(project text, r resources, marked text) RETURNS jsonb LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
DECLARE
    owner int := object_id('project', project);
    listed text := (SELECT name FROM engine WHERE project_id IS NOT DISTINCT FROM owner);
    parts text[] := regexp_match(marked, '^([^[]*)\[([^]]*)\](.*)$');
    whole text := array_to_string(parts, '');
    stored record;
BEGIN
    IF listed IS NULL THEN RETURN NULL; END IF;
    -- Its sentence runs between two of the places where one may end.
    WITH bound AS (
        SELECT 0 AS at UNION SELECT length(whole)
        UNION SELECT n FROM generate_series(1, length(whole)) n WHERE substr(whole, n, 2) ~ '^[.!?"”)]\s|^[。！？]')
    SELECT d.analysis, length(translate(sentence_key(left(whole, a.at)), ' ', '')) AS start,
           (d.analysis -> 'length')::int = length(translate(d.key, ' ', '')) AS is_plain INTO stored
    FROM (SELECT at FROM bound WHERE at <= length(parts[1]) ORDER BY at DESC LIMIT 5) a,
         (SELECT at FROM bound WHERE at >= length(parts[1] || parts[2]) ORDER BY at LIMIT 5) b,
         draft_of(owner, listed, r.lang, r.target_lang, substr(whole, a.at + 1, b.at - a.at)) d
    WHERE d.key IS NOT NULL ORDER BY b.at - a.at DESC LIMIT 1;
    IF stored.is_plain THEN RETURN stored.analysis || jsonb_build_object('start', stored.start); END IF;
    RAISE NOTICE '%, so this answer goes without.', CASE WHEN stored.analysis IS NULL
        THEN 'No draft of this sentence is stored, and SQL cannot run an engine'
        ELSE 'SQL cannot align a draft in text with markup or placeholders' END USING ERRCODE = 'GB000',
            HINT = 'see translate';
    RETURN NULL;
END $$;
COMMENT ON FUNCTION stored_draft IS 'What the project''s engine has made of the sentence with the word in brackets';

CREATE OR REPLACE FUNCTION untagged_answer(
    project text, source text, corpus text, dictionary text, method text, sentence text, pos text, most int)
RETURNS TABLE (translation text, score float8, origin text, frequency bigint, evidence text[], example text, span text)
LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    how jsonb := shipped_data('method ' || method);
    r resources;
    p marked_word;
    q question;
    note CONSTANT text := 'GB000';
BEGIN
    IF (how -> 'in_python')::boolean IS NOT FALSE THEN
        RAISE 'in SQL the methods are %', (SELECT string_agg(substr(name, 8), ', ') FROM shipped
                                           WHERE data -> 'in_python' = 'false');
    END IF;
    r := resolve(project, source, NULL, corpus, array_remove(ARRAY[dictionary], NULL),
                 memories => CASE WHEN how -> 'fitted' = 'false' THEN '{none}'::text[] ELSE '{}' END);
    IF r.corpus IS NULL AND (how -> 'needs_corpus')::boolean THEN
        RAISE 'the method % needs a corpus in the target language', method;
    END IF;
    p := untagged_word(r, sentence, pos);
    IF (how -> 'fitted')::boolean THEN p.draft := stored_draft(project, r, sentence); END IF;
    q := ask(r, p, (SELECT array_agg(name) FROM jsonb_array_elements_text(how -> 'origins') name));
    IF q.remembered <> '{}' AND cardinality(p.forms) > 3 THEN
        RAISE NOTICE 'SQL does not look for a close match in the memory, which would be a draft.'
            USING ERRCODE = note, HINT = 'see translate';
    END IF;
    IF NOT EXISTS (SELECT FROM entries(r, (q.p).word, r.lang)) AND q.offers = '[]' THEN
        RAISE NOTICE '% has no entry. SQL knows no irregular forms, and puts no translation together from parts.',
            quote_literal((q.p).word) USING ERRCODE = note, HINT = 'see translate';
    ELSIF pos IS NULL AND (SELECT count(DISTINCT e.pos) FROM entries(r, (q.p).word, r.lang) e) > 1 THEN
        RAISE NOTICE 'SQL has no tagger, so this is % as any part of speech; the argument pos chooses one.',
            quote_literal((q.p).word) USING ERRCODE = note;
    END IF;
    RETURN QUERY
    SELECT c.translation, c.score, c.origin, c.frequency, c.evidence, example(r, c.translation, q.context, c.evidence),
           c.span
    FROM (SELECT * FROM rank_candidates(q, how -> 'weights') LIMIT most) c;
END $$;
COMMENT ON FUNCTION untagged_answer IS 'The one ranking, on the one resolver''s resources, for a sentence read in SQL';

CREATE OR REPLACE FUNCTION translate_word(
    sentence text, corpus text DEFAULT NULL, dictionary text DEFAULT NULL, method text DEFAULT 'default',
    pos text DEFAULT NULL, most int DEFAULT 10)
RETURNS TABLE (translation text, score float8, origin text, frequency bigint, evidence text[], example text)
LANGUAGE sql SET search_path FROM CURRENT AS $$
    SELECT translation, score, origin, frequency, evidence, example
    FROM untagged_answer(NULL, NULL, corpus, dictionary, method, sentence, pos, most)
$$;
COMMENT ON FUNCTION translate_word IS 'The command translate outside any project, without its tagger';

CREATE OR REPLACE FUNCTION translate_for(
    project text, sentence text, pos text DEFAULT NULL, source text DEFAULT NULL, most int DEFAULT 10)
RETURNS TABLE (translation text, score float8, origin text, frequency bigint, evidence text[], example text, span text)
LANGUAGE sql SET search_path FROM CURRENT AS $$
    SELECT * FROM untagged_answer(project, source, NULL, NULL, 'default', sentence, pos, most)
$$;
COMMENT ON FUNCTION translate_for IS 'The command translate for a project, without its tagger';
