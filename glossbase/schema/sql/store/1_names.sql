-- Names, locks and text. Functions with a quoted body pin their search_path, so any session can call them.

CREATE OR REPLACE FUNCTION plain(text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN $1 !~ '[\u00AD\u0132\u0133\u0300-\U0010FFFF]' THEN $1 ELSE
    replace(replace(replace(replace(replace(replace(replace(replace(
        translate(normalize($1), U&'\FB05\2019\2010\2011\00AD\200B\200C\200D\2060', U&'\FB06''--'),
        'ﬀ', 'ff'), 'ﬁ', 'fi'), 'ﬂ', 'fl'), 'ﬃ', 'ffi'), 'ﬄ', 'ffl'), 'ﬆ', 'st'), 'ĳ', 'ij'), 'Ĳ', 'IJ') END;
COMMENT ON FUNCTION plain IS 'Composed text with plain apostrophes and hyphens, and no ligature or invisible character';

CREATE OR REPLACE FUNCTION fold(text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN octet_length($1) = length($1) THEN lower($1 COLLATE "C") COLLATE "default"
            ELSE lower(translate(plain($1), 'İı', 'ii') COLLATE "und-x-icu") COLLATE "default" END;
COMMENT ON FUNCTION fold IS 'The key under which text is matched: plain, in lower case, and with one kind of i';

CREATE OR REPLACE FUNCTION object_exists(object_id int) RETURNS boolean LANGUAGE sql VOLATILE
SET search_path FROM CURRENT AS $$ SELECT EXISTS (SELECT FROM object WHERE id = object_id) $$;
COMMENT ON FUNCTION object_exists IS 'Looks with a fresh snapshot, which sees a drop that the caller waited for';

CREATE OR REPLACE FUNCTION hold_object(object_id int) RETURNS int LANGUAGE plpgsql STABLE
SET search_path FROM CURRENT AS $$
BEGIN
    -- A whole goes before its part, so that nobody who holds one side of a memory waits for the other.
    PERFORM pg_advisory_xact_lock_shared(hashtext('glossbase'), owner_id) FROM object WHERE id = object_id;
    PERFORM pg_advisory_xact_lock_shared(hashtext('glossbase'), object_id);
    IF NOT object_exists(object_id) THEN
        RAISE 'another command has just dropped or replaced data that this one needs; run it again'
            USING ERRCODE = 'object_in_use';
    END IF;
    RETURN object_id;
END $$;
COMMENT ON FUNCTION hold_object IS 'Keeps an object from being dropped or changed until the transaction ends';

CREATE OR REPLACE FUNCTION names_of(ids int[]) RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT coalesce(string_agg(name, ', ' ORDER BY array_position(ids, id)), 'none') FROM object WHERE id = ANY (ids));
COMMENT ON FUNCTION names_of IS 'For a message';

CREATE OR REPLACE FUNCTION object_id(kind text, name text) RETURNS int LANGUAGE plpgsql STABLE STRICT
SET search_path FROM CURRENT AS $$
DECLARE
    hit object;
BEGIN
    SELECT * INTO hit FROM object o WHERE o.kind = object_id.kind AND o.name = object_id.name;
    IF NOT FOUND THEN
        RAISE 'there is no % named %; %', kind, quote_literal(name), coalesce(
            (SELECT 'it is a ' || min(o.kind) FROM object o
             WHERE o.name = object_id.name AND ARRAY[o.kind, object_id.kind] <@ '{dictionary,glossary}'),
            'the store has ' || names_of(ARRAY(
                SELECT id FROM object o WHERE o.kind = object_id.kind AND (
                    project_id IS NULL OR setting(project_id, 'demo') IS NOT NULL) ORDER BY o.name))
            || CASE WHEN EXISTS (SELECT FROM object o WHERE o.kind = object_id.kind AND project_id IS NOT NULL
                                 AND setting(project_id, 'demo') IS NULL) THEN ', beside those of projects' ELSE '' END)
            USING ERRCODE = 'no_data_found';
    END IF;
    IF hit.stale IS NOT NULL AND kind IN ('alignment', 'senses', 'lm', 'vectors') THEN
        RAISE '% % is out of date: %. Build it again', kind, quote_literal(name), hit.stale
            USING HINT = 'replace';
    END IF;
    RETURN hold_object(hit.id);
END $$;
COMMENT ON FUNCTION object_id IS 'The id of a named thing, held until the transaction ends; refuses outdated models';

CREATE OR REPLACE FUNCTION setting(object_id int, key text) RETURNS text LANGUAGE sql STABLE PARALLEL SAFE
RETURN (SELECT settings ->> key FROM object WHERE id = object_id);
COMMENT ON FUNCTION setting IS 'One of the settings with which an object was made';

CREATE OR REPLACE FUNCTION dependents(source_id int) RETURNS SETOF int LANGUAGE sql STABLE
SET search_path FROM CURRENT AS $$
    WITH RECURSIVE edge AS (
        SELECT object_id, input_id FROM dependency UNION ALL SELECT id, owner_id FROM object
        UNION ALL SELECT id, project_id FROM object
    ), made AS (
        SELECT object_id FROM edge WHERE input_id = source_id
        UNION SELECT edge.object_id FROM edge JOIN made ON edge.input_id = made.object_id
    ) SELECT object_id FROM made WHERE object_id <> source_id
$$;
COMMENT ON FUNCTION dependents IS 'The parts of an object, a project''s own things, and everything made from it, at any remove';

CREATE OR REPLACE VIEW catalog AS
SELECT o.kind, o.name, (o.summary ->> 'sentences')::bigint AS sentences, (o.summary ->> 'tokens')::bigint AS tokens,
       o.stale, o.summary, o.settings,
       ARRAY(SELECT i.kind || ' ' || i.name FROM dependency d JOIN object i ON i.id = d.input_id
             WHERE d.object_id = o.id ORDER BY i.id) AS inputs,
       o.version, o.created_at, (SELECT p.name FROM object p WHERE p.id = o.project_id) AS project
FROM object o WHERE o.name IS NOT NULL;
COMMENT ON VIEW catalog IS 'Every named thing, with its inputs, its settings and the Glossbase version that made it';
