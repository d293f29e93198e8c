-- Conditions on a token, which are JSON:
--   null                                          any token
--   {"and": [...]}, {"or": [...]}, {"not": ...}
--   {"attribute": "lemma", "value": "Bank"}       with "regex", "ignore_case" and "ignore_accents" if true,
--                                                 and "contains" for letters that every match of the regex has
--   {"attribute": "form", "equals": {"attribute": "lemma"}}
-- With "label", an attribute is that of the token so labelled; with "metadata": true, it is the sentence's.

CREATE OR REPLACE FUNCTION unaccented(text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN octet_length($1) = length($1) THEN $1
            ELSE normalize(regexp_replace(normalize($1, NFD), '[\u0300-\u036f]', '', 'g')) END;
COMMENT ON FUNCTION unaccented IS 'Text without its diacritics';

CREATE OR REPLACE FUNCTION require_tags(corpus int, attribute text DEFAULT 'pos') RETURNS void LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
DECLARE
    about object := (SELECT o FROM object o WHERE id = corpus);
BEGIN
    IF about.settings ->> 'tags' = 'none' OR about.settings ->> 'tags' = 'file' AND NOT EXISTS (
        SELECT FROM word WHERE corpus_id = corpus AND CASE attribute WHEN 'pos' THEN pos ELSE tag END <> 'X'
    ) THEN
        RAISE 'corpus % has no %; tagging it again adds them, given a tagger for its language',
            quote_literal(about.name), CASE attribute WHEN 'pos' THEN 'parts of speech' ELSE 'tags' END
            USING HINT = 'see retag';
    ELSIF about.settings ->> 'tags' = 'form' THEN
        RAISE NOTICE 'Note: corpus % was tagged by form, whatever the context. Tagging it again mends that.',
            quote_literal(about.name) USING ERRCODE = 'GB000', HINT = 'see retag ' || about.name;
    END IF;
END $$;
COMMENT ON FUNCTION require_tags IS 'Refuses a question about tags that a corpus lacks, and warns of poor ones';

CREATE OR REPLACE FUNCTION attribute_sql(corpus int, attribute text) RETURNS text LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
DECLARE
    further text[] := ARRAY(SELECT jsonb_array_elements_text(settings -> 'attributes') FROM object WHERE id = corpus);
BEGIN
    IF attribute IN ('pos', 'tag') THEN PERFORM require_tags(corpus, attribute); END IF;
    IF attribute IN ('form', 'lemma', 'pos', 'tag') THEN RETURN 'w.' || attribute; END IF;
    IF attribute = 'lower' THEN RETURN 'w.key'; END IF;
    IF attribute = ANY (further) THEN RETURN format('coalesce(w.attributes ->> %L, ''_'')', attribute); END IF;
    RAISE 'unknown attribute %; choose from %',
        quote_literal(attribute), array_to_string('{form,lower,lemma,pos,tag}' || further, ', ');
END $$;
COMMENT ON FUNCTION attribute_sql IS 'An attribute as SQL over a row w of the table word';

CREATE OR REPLACE FUNCTION operand_sql(corpus int, operand jsonb, labelled text) RETURNS text LANGUAGE sql STABLE
RETURN CASE
    WHEN operand ? 'metadata' THEN format(
        'coalesce(s.metadata ->> %1$L, (SELECT d.metadata ->> %1$L FROM %2$I d WHERE d.id = s.document_id), '''')',
        operand ->> 'attribute', 'document_' || corpus)
    WHEN operand ? 'label' THEN format(
        '(SELECT %s FROM %I w WHERE w.id = s.words[(%s -> %L)::int])',
        attribute_sql(corpus, operand ->> 'attribute'), 'word_' || corpus, labelled, operand ->> 'label')
    ELSE attribute_sql(corpus, operand ->> 'attribute') END;
COMMENT ON FUNCTION operand_sql IS 'One side of a comparison. labelled is SQL for the positions by label';

CREATE OR REPLACE FUNCTION condition_sql(corpus int, condition jsonb, labelled text DEFAULT NULL) RETURNS text
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    c record;
    comparable text := 'plain(%s)';
    narrowing text := '';
BEGIN
    IF condition IS NULL OR condition = 'null' THEN
        RETURN 'true';
    ELSIF condition ? 'not' THEN
        RETURN format('NOT (%s)', condition_sql(corpus, condition -> 'not', labelled));
    ELSIF condition ?| '{and,or}' THEN
        RETURN (SELECT string_agg('(' || condition_sql(corpus, part, labelled) || ')',
                                  CASE WHEN condition ? 'and' THEN ' AND ' ELSE ' OR ' END)
                FROM jsonb_array_elements(coalesce(condition -> 'and', condition -> 'or')) part);
    END IF;
    SELECT * INTO c FROM jsonb_to_record(condition) t (
        attribute text, value text, regex boolean, ignore_case boolean, ignore_accents boolean, contains text);
    IF c.ignore_case AND c.regex IS NOT TRUE THEN comparable := 'fold(%s)'; END IF;
    IF c.ignore_accents THEN
        comparable := format('unaccented(%s)', comparable);
    ELSIF NOT condition ?| '{label,metadata,equals}' THEN
        -- The keys have an index, and are quicker to search than any expression.
        narrowing := CASE
            WHEN c.regex THEN CASE WHEN c.attribute = 'form' AND c.contains IS NOT NULL
                                   THEN format('strpos(w.key, %L) > 0 AND ', fold(c.contains)) ELSE '' END
            WHEN c.attribute = 'form' THEN format('w.key = %L AND ', fold(c.value))
            WHEN c.attribute = 'lemma'
            THEN format('w.lemma_id = %s AND ', coalesce((SELECT id FROM lemma_by_key(corpus, fold(c.value))), 0))
            ELSE '' END;
    END IF;
    RETURN narrowing || format(comparable, operand_sql(corpus, condition, labelled)) || CASE
        WHEN condition ? 'equals' THEN ' = ' || format(comparable, operand_sql(corpus, condition -> 'equals', labelled))
        WHEN c.regex THEN ' COLLATE "und-x-icu" ' || CASE WHEN c.ignore_case THEN '~* ' ELSE '~ ' END
                          || format(comparable, quote_literal('^(?:' || c.value || ')$'))
        ELSE ' = ' || format(comparable, quote_literal(c.value)) END;
END $$;
COMMENT ON FUNCTION condition_sql IS 'A condition as SQL over a row w of the table word, in a sentence s';
