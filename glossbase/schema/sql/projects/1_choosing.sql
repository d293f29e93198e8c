-- Which things a command uses. `chosen` holds all the rules; nothing else picks a resource.

CREATE OR REPLACE FUNCTION langs_of(thing object) RETURNS text[] LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE (thing).kind
    WHEN 'corpus' THEN ARRAY[(thing).settings ->> 'lang']
    WHEN 'lexicon' THEN ARRAY[(thing).settings #>> '{langs,0}', (thing).settings #>> '{langs,1}']
    ELSE ARRAY[(thing).settings ->> 'source', (thing).settings ->> 'target'] END;
COMMENT ON FUNCTION langs_of IS 'A corpus''s language, or the source and the target of a bilingual thing';

CREATE OR REPLACE FUNCTION fits(thing object, langs text[]) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN langs = '{}' OR CASE (thing).kind WHEN 'corpus' THEN langs_of(thing) <@ langs ELSE langs <@ langs_of(thing) END;
COMMENT ON FUNCTION fits IS 'Whether a corpus is in one of the languages, or a bilingual thing has them all';

CREATE OR REPLACE FUNCTION kind_of(role text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE role WHEN 'memory' THEN 'parallel' WHEN 'general' THEN 'corpus' ELSE role END;
COMMENT ON FUNCTION kind_of IS 'The kind of thing that fills a role';

CREATE OR REPLACE FUNCTION named_for(role text, name text, langs text[]) RETURNS int LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
DECLARE
    thing object;
BEGIN
    -- A dictionary and a glossary may stand in for each other.
    SELECT * INTO thing FROM object o
    WHERE o.name = named_for.name AND (kind = kind_of(role) OR ARRAY[role, kind] <@ '{dictionary,glossary}')
    ORDER BY kind <> role LIMIT 1;
    PERFORM object_id(coalesce(thing.kind, kind_of(role)), name);
    IF NOT fits(thing, langs) THEN
        RAISE '% % is for %, and does not fit %', thing.kind, quote_literal(name),
            array_to_string(langs_of(thing), '-'), array_to_string(langs, '-') USING HINT = role;
    END IF;
    RETURN thing.id;
END $$;
COMMENT ON FUNCTION named_for IS 'What a user has named for a role, which must fit the languages';

-- `beside` is in use in other roles, or ruled out. With `alone`, the command works on one thing of this role: it may
-- then take a memory, or a memory's side, that nobody has listed, but only if there is no other.
CREATE OR REPLACE FUNCTION chosen(
    role text, project text, named text[] DEFAULT '{}', langs text[] DEFAULT '{}', beside int[] DEFAULT '{}',
    alone boolean DEFAULT false)
RETURNS int[] LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_variable
DECLARE
    owner int := object_id('project', project);
    ids int[] := '{}';
    name text;
    demos int[];
    list text := replace(role, 'general', CASE WHEN owner IS NULL THEN '' ELSE 'corpus' END);
    is_listable boolean := kind_of(role) IN ('glossary', 'parallel', 'lexicon', 'dictionary', 'corpus');
BEGIN
    -- 1. What is named. It adds to a project's list, and stands in place of the defaults.
    FOREACH name IN ARRAY array_remove(named, 'none') LOOP
        ids := array_remove(ids, named_for(role, name, langs)) || named_for(role, name, langs);
    END LOOP;
    FOR name IN SELECT o.name FROM object o WHERE o.id = ANY (ids) AND o.project_id <> owner LOOP
        RAISE NOTICE 'Note: % is another project''s own.', quote_literal(name) USING ERRCODE = 'GB000';
    END LOOP;
    IF 'none' = ANY (named) OR ids <> '{}' AND owner IS NULL THEN RETURN ids; END IF;

    -- 2. What is listed, where it fits. A project uses nothing else.
    ids := ids || ARRAY(
        SELECT hold_object(o.id) FROM listing l JOIN object o ON l.object_id IN (o.id, o.owner_id)
        WHERE l.project_id IS NOT DISTINCT FROM owner AND fits(o, langs) AND o.id <> ALL (ids || beside)
          AND (l.role = list AND l.object_id = o.id
               OR alone AND owner IS NOT NULL AND (list, l.role, o.kind) = ('corpus', 'memory', 'corpus'))
        ORDER BY l.role, l.place, o.settings ->> 'lang' <> setting(owner, 'target'), o.id);
    IF ids <> '{}' OR owner IS NOT NULL AND is_listable
       OR NOT alone AND role IN ('glossary', 'memory', 'lexicon') THEN
        RETURN ids;
    END IF;

    -- 3. What fits, and is no other project's own. Parts, and dictionaries made from other things, come last.
    ids := ARRAY(
        SELECT hold_object(id) FROM (
            SELECT o.id, o.owner_id, rank() OVER (ORDER BY o.project_id IS NULL, o.owner_id IS NOT NULL
                OR o.kind = 'dictionary' AND EXISTS (SELECT FROM dependency WHERE object_id = o.id)) AS tier
            FROM object o
            WHERE o.kind = kind_of(role) AND o.name IS NOT NULL AND (o.project_id IS NULL OR o.project_id = owner)
              AND fits(o, langs) AND o.id <> ALL (beside) AND (alone OR o.kind <> 'corpus' OR o.owner_id IS NULL)
        ) fitting WHERE tier = 1 ORDER BY id);
    IF alone AND (SELECT count(DISTINCT coalesce(owner_id, id)) FROM object WHERE id = ANY (ids)) > 1 THEN
        RAISE 'choose one %: %', role, names_of(ids) USING HINT = role;
    END IF;
    IF ids <> '{}' OR owner IS NOT NULL THEN RETURN ids; END IF;

    -- 4. The demo's, until the user has one of that kind. Its corpus goes with its dictionary.
    demos := ARRAY(SELECT o.id FROM object o JOIN object p ON p.id = o.project_id WHERE p.settings ? 'demo');
    RETURN ARRAY(
        SELECT hold_object(o.id) FROM object o
        WHERE o.id = ANY (demos) AND o.kind = kind_of(role) AND fits(o, langs) AND o.id <> ALL (beside)
          AND CASE WHEN o.kind = 'corpus' AND NOT alone THEN beside && demos ELSE NOT EXISTS (
              SELECT FROM object own WHERE own.kind = o.kind AND own.id <> ALL (demos || beside)) END
        ORDER BY o.id);
END $$;
COMMENT ON FUNCTION chosen IS 'The things that fill a role, in order, and held until the transaction ends';

CREATE OR REPLACE FUNCTION newest_model(wanted text, corpus int) RETURNS int LANGUAGE sql STABLE
RETURN (SELECT hold_object(id) FROM (
    SELECT id FROM object JOIN dependency ON object_id = id
    WHERE kind = wanted AND input_id = corpus AND name IS NOT NULL AND stale IS NULL
      AND coalesce(settings ->> 'unit', 'lemma') IN ('form', 'lemma')
    ORDER BY settings ->> 'unit' = 'lemma' DESC, id DESC LIMIT 1) newest);
COMMENT ON FUNCTION newest_model IS 'The newest current model of a corpus''s words; one of lemmas before one of forms';
