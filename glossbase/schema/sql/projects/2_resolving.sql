-- From a project and the options to all that a text is translated with.

-- See the class Language in glossbase/lang. Each ending is a pair: what goes, and what comes in its place.
CREATE TYPE language_rules AS (
    endings text[], capital_nouns boolean, compounds boolean, links text[], dropped text[], head_last boolean,
    of_words text[], marked_labels text[], infinitive_ending text, word_breaks text, inflects_last boolean,
    reflexive text[], copula text, further_endings text[], prepositions text[], prefixes text[],
    suffixes text[], article_forms text[]);
-- lang is the source language. forbidding are the dictionaries that forbid a pair. Of several corpora, the largest
-- gives the contexts, and the others are taken to be on the job's subject.
CREATE TYPE resources AS (
    corpus int, tokens float8, lang text, target_lang text, source language_rules, target language_rules,
    dictionaries int[], glossaries int[], lexicons int[], forbidding int[], editions int[], vectors int, lm int,
    memories int[], memory_sources int[], memory_targets int[], subject_corpora int[]);

CREATE OR REPLACE FUNCTION rules_of(lang text) RETURNS language_rules LANGUAGE sql STABLE PARALLEL SAFE
RETURN jsonb_populate_record(
    NULL::language_rules, coalesce(shipped_data('language ' || lang), shipped_data('language ')));
COMMENT ON FUNCTION rules_of IS 'A language''s rules, or the defaults';

CREATE OR REPLACE FUNCTION langs_among(ids int[]) RETURNS text[] LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
BEGIN
    RETURN ARRAY(SELECT lang FROM object o, unnest(langs_of(o)) WITH ORDINALITY l (lang, side) WHERE o.id = ANY (ids)
                 GROUP BY lang ORDER BY min(2 * array_position(ids, o.id) + side));
END $$;
COMMENT ON FUNCTION langs_among IS 'The languages of some things, the first one''s source first';

CREATE OR REPLACE FUNCTION direction(
    project text, source text, target text, corpus text, dictionaries text[], glossaries text[], memories text[],
    lexicons text[])
RETURNS text[] LANGUAGE plpgsql STABLE SET search_path FROM CURRENT AS $$
DECLARE
    langs text[];
    words int[];
    corpora int[];
BEGIN
    target := coalesce(target, setting(object_id('corpus', nullif(corpus, 'none')), 'lang'));
    IF source = target THEN
        RAISE 'the text is in %, and a corpus must be in the target language', source USING HINT = 'source corpus';
    END IF;
    FOR attempt IN 1..2 LOOP
        langs := array_remove(ARRAY[source, target], NULL);
        IF project IS NOT NULL THEN
            words := ARRAY[named_for('project', project, langs)];
        ELSIF cardinality(langs) = 2 THEN
            RETURN langs;
        ELSE  -- the pair is that of what is named; or else of the dictionaries, or of whatever is listed
            words := chosen('glossary', NULL, glossaries || '{none}', langs);
            words := coalesce(
                nullif(chosen('dictionary', NULL, dictionaries || '{none}', langs) || words, '{}'),
                nullif(chosen('dictionary', NULL, dictionaries, langs), '{}'),
                chosen('glossary', NULL, glossaries, langs) || chosen('memory', NULL, memories, langs)
                || chosen('lexicon', NULL, lexicons, langs));
        END IF;
        EXIT WHEN project IS NOT NULL OR target IS NOT NULL OR corpus = 'none' OR words = '{}';
        corpora := chosen('corpus', NULL, '{}', array_remove(langs_among(words), source), words);
        IF cardinality(corpora) > 1 THEN
            RAISE 'choose one corpus: %', names_of(corpora) USING HINT = 'corpus source';
        END IF;
        target := setting(corpora[1], 'lang');
        EXIT WHEN target IS NULL;
    END LOOP;
    IF words = '{}' THEN
        RAISE 'there is no dictionary%; load one%', ' for ' || nullif(array_to_string(langs, '-'), ''),
            CASE WHEN EXISTS (SELECT FROM object WHERE kind = 'project') THEN ', or name a project' ELSE '' END
            USING ERRCODE = 'no_data_found', HINT = 'see ingest dictionary';
    END IF;
    langs := langs_among(words);
    IF cardinality(langs) > 2 THEN
        RAISE '% are for different languages; choose among them', names_of(words) USING HINT = 'dictionary';
    END IF;
    RETURN CASE WHEN source = langs[2] OR target = langs[1] THEN ARRAY[langs[2], langs[1]] ELSE langs END;
END $$;
COMMENT ON FUNCTION direction IS 'The source and the target: as given, or else as the project or the store has them';

CREATE OR REPLACE FUNCTION memory_sides(memories int[], lang text) RETURNS int[] LANGUAGE sql STABLE
RETURN ARRAY(SELECT hold_object(id) FROM object WHERE owner_id = ANY (memories) AND settings ->> 'lang' = lang
             ORDER BY array_position(memories, owner_id));
COMMENT ON FUNCTION memory_sides IS 'The corpus of each memory in one language';

-- An empty list, or NULL, leaves the choice open, and "none" goes without.
CREATE OR REPLACE FUNCTION resolve(
    project text DEFAULT NULL, source text DEFAULT NULL, target text DEFAULT NULL, corpus text DEFAULT NULL,
    dictionaries text[] DEFAULT '{}', glossaries text[] DEFAULT '{}', memories text[] DEFAULT '{}',
    lexicons text[] DEFAULT '{}', vectors text DEFAULT NULL, lm text DEFAULT NULL)
RETURNS resources LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    langs text[] := direction(project, source, target, corpus, dictionaries, glossaries, memories, lexicons);
    words int[];
    corpora int[];
    r resources;
BEGIN
    r.lang := langs[1];
    r.target_lang := langs[2];
    r.source := rules_of(r.lang);
    r.target := rules_of(r.target_lang);
    r.glossaries := chosen('glossary', project, glossaries, langs);
    words := chosen('dictionary', project, dictionaries, langs, r.glossaries);
    r.dictionaries := ARRAY(
        SELECT id FROM object WHERE id = ANY (words) AND kind = 'dictionary' ORDER BY array_position(words, id));
    r.glossaries := r.glossaries || ARRAY(SELECT id FROM unnest(words) id WHERE id <> ALL (r.dictionaries || r.glossaries));
    r.forbidding := ARRAY(
        SELECT d FROM unnest(r.dictionaries) d WHERE EXISTS (SELECT FROM forbidden_pair WHERE dictionary_id = d));
    r.lexicons := chosen('lexicon', project, lexicons, langs);
    r.memories := chosen('memory', project, memories, langs);
    r.memory_sources := memory_sides(r.memories, r.lang);
    r.memory_targets := memory_sides(r.memories, r.target_lang);

    corpora := chosen('corpus', project, array_remove(ARRAY[corpus], NULL), langs[2:], words);
    IF project IS NULL AND cardinality(corpora) > 1 THEN
        RAISE 'choose one corpus: %', names_of(corpora) USING HINT = 'corpus';
    END IF;
    corpora := ARRAY(SELECT id FROM object WHERE id = ANY (corpora) ORDER BY (summary -> 'tokens')::bigint DESC, id);
    r.corpus := CASE WHEN corpus IS DISTINCT FROM 'none' THEN (corpora || r.memory_targets)[1] END;
    r.subject_corpora := corpora[2:];
    r.tokens := (SELECT summary ->> 'tokens' FROM object WHERE id = r.corpus);
    r.editions := ARRAY(SELECT edition FROM object WHERE id = ANY (r.corpus || r.dictionaries) ORDER BY id);
    IF r.corpus IS NULL THEN RETURN r; END IF;

    r.vectors := CASE WHEN vectors IS NULL THEN newest_model('vectors', r.corpus)
                      ELSE object_id('vectors', nullif(vectors, 'none')) END;
    r.lm := CASE WHEN lm IS NULL THEN newest_model('lm', r.corpus) ELSE object_id('lm', nullif(lm, 'none')) END;
    IF r.vectors IS NOT NULL
       AND NOT EXISTS (SELECT FROM dependency WHERE object_id = r.vectors AND input_id = r.corpus) THEN
        RAISE 'the vectors % were trained on another corpus', quote_literal(vectors);
    END IF;
    IF setting(r.lm, 'unit') IN ('pos', 'tag') OR setting(r.lm, 'lang') <> r.target_lang THEN
        RAISE 'the model % is not one of forms or lemmas in %', quote_literal(lm), r.target_lang;
    END IF;
    RETURN r;
END $$;
COMMENT ON FUNCTION resolve IS 'The resources of a project and the options, held until the transaction ends';
