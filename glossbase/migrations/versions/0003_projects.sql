-- Projects, and their lists

ALTER TABLE object ADD project_id integer REFERENCES object ON DELETE CASCADE;
COMMENT ON COLUMN object.project_id IS 'The project whose own it is';

CREATE TABLE listing (
    project_id integer REFERENCES object ON DELETE CASCADE,
    role text NOT NULL,
    object_id integer NOT NULL REFERENCES object ON DELETE CASCADE,
    place integer NOT NULL,
    UNIQUE NULLS NOT DISTINCT (project_id, role, object_id)
);
COMMENT ON TABLE listing IS 'What each project uses, and what is used outside any';
COMMENT ON COLUMN listing.project_id IS 'NULL for a default';
COMMENT ON COLUMN listing.role IS 'glossary, memory, lexicon, dictionary or corpus';
COMMENT ON COLUMN listing.place IS 'The least comes first';

-- Of several default corpora, the latest was used.
INSERT INTO listing
SELECT NULL, role, object_id, CASE role WHEN 'corpus' THEN -1 ELSE 1 END * row_number() OVER (ORDER BY chosen_at)
FROM default_choice;
DROP TABLE default_choice;

-- The demo becomes a project, with what was made from it alone.
DO $$
DECLARE
    demo int;
    own int[] := ARRAY(
        SELECT id FROM object WHERE name = 'demo' AND (settings ->> 'file' = 'made-up.ding'
            OR settings -> 'files' IN ('["made-up.de.txt"]', '["made-up.xml"]', '["made-up.gold"]')));
BEGIN
    IF own = '{}' THEN RETURN; END IF;
    PERFORM setval('object_id_seq', greatest(max(id), nextval('object_id_seq'))) FROM object;
    INSERT INTO object (kind, name, settings, version)
    SELECT 'project', 'demo', '{"source": "en", "target": "de", "tags": ["en", "de"], "demo": true}', version
    FROM object WHERE id = own[1] RETURNING id INTO demo;
    INSERT INTO listing SELECT demo, kind, id, 1 FROM object WHERE id = ANY (own) AND kind IN ('corpus', 'dictionary');
    UPDATE object SET project_id = demo WHERE id = ANY (own);
    WHILE FOUND LOOP
        UPDATE object o SET project_id = demo WHERE project_id IS NULL AND kind <> 'lexicon' AND (
            SELECT bool_and(i.project_id IS NOT NULL) FROM dependency JOIN object i ON i.id = input_id
            WHERE object_id = o.id);
    END LOOP;
END $$;

CREATE TABLE accepted_finding (
    project_id integer REFERENCES object ON DELETE CASCADE,
    id text NOT NULL,
    problem text NOT NULL,
    term text,
    source text NOT NULL,
    target text NOT NULL,
    file text NOT NULL,
    unit text,
    accepted_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE NULLS NOT DISTINCT (project_id, id)
);
COMMENT ON TABLE accepted_finding IS 'The findings of the check that the user has accepted as fine';
COMMENT ON COLUMN accepted_finding.project_id IS 'NULL outside any project';
COMMENT ON COLUMN accepted_finding.id IS 'A digest of what was found, and of the segment''s two texts';

-- Glossaries

CREATE TABLE glossary_change (
    glossary_id integer NOT NULL REFERENCES object ON DELETE CASCADE,
    number integer NOT NULL,
    made_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    action text NOT NULL,
    about text NOT NULL,
    undone boolean NOT NULL,
    origin text,
    loaded jsonb,
    echoed jsonb,
    PRIMARY KEY (glossary_id, number)
);
COMMENT ON TABLE glossary_change IS 'Each load, edit and undoing of a glossary';
COMMENT ON COLUMN glossary_change.undone IS 'True too for an undoing, which is not undone in turn';
COMMENT ON COLUMN glossary_change.origin IS 'Of a load: file, or lexicon and its name';
COMMENT ON COLUMN glossary_change.loaded IS 'Of a load: its entries, with which the next from that origin is compared';
COMMENT ON COLUMN glossary_change.echoed IS 'Of a load: by term, its entries before it came to repeat the user''s edits';

CREATE TABLE glossary_pair (
    glossary_id integer NOT NULL REFERENCES object ON DELETE CASCADE,
    added_in integer NOT NULL,
    removed_in integer,
    concept bigint NOT NULL,
    place integer NOT NULL,
    decided_at timestamptz NOT NULL,
    by_hand boolean NOT NULL,
    source_standing smallint NOT NULL,
    target_standing smallint NOT NULL,
    source_key text NOT NULL,
    target_key text NOT NULL,
    entry jsonb NOT NULL
);
CREATE INDEX glossary_pair_source ON glossary_pair (source_key text_pattern_ops, glossary_id) WHERE removed_in IS NULL;
CREATE INDEX glossary_pair_target ON glossary_pair (target_key text_pattern_ops, glossary_id) WHERE removed_in IS NULL;
CREATE INDEX glossary_pair_added ON glossary_pair (glossary_id, added_in);
CREATE INDEX glossary_pair_removed ON glossary_pair (glossary_id, removed_in) WHERE removed_in IS NOT NULL;
COMMENT ON TABLE glossary_pair IS 'Every pair that a glossary has or had; see the view glossary_entry';
COMMENT ON COLUMN glossary_pair.added_in IS 'glossary_change.number';
COMMENT ON COLUMN glossary_pair.removed_in IS 'NULL while it counts';
COMMENT ON COLUMN glossary_pair.concept IS 'Shared by synonyms. With place, it gives the order';
COMMENT ON COLUMN glossary_pair.by_hand IS 'It was typed, and not loaded';
COMMENT ON COLUMN glossary_pair.source_standing IS '2 preferred, 1 admitted, -1 unreviewed, -2 forbidden';
COMMENT ON COLUMN glossary_pair.source_key IS 'Folded, and without an infinitive''s marker or a reflexive pronoun';
COMMENT ON COLUMN glossary_pair.entry IS 'The fields of Entry in glossbase/formats/entries.py, with one term a side';

CREATE FUNCTION pg_temp.glossary_key(term jsonb, lang text) RETURNS text IMMUTABLE RETURN left(regexp_replace(
    lower(replace(replace(replace(replace(replace(replace(replace(replace(
        translate(normalize(term ->> 'text'), U&'\FB05\0130\0131\2019\2010\2011\00AD\200B\200C\200D\2060', U&'\FB06ii''--'),
        'ﬀ', 'ff'), 'ﬁ', 'fi'), 'ﬂ', 'fl'), 'ﬃ', 'ffi'), 'ﬄ', 'ffl'), 'ﬆ', 'st'), 'ĳ', 'ij'), 'Ĳ', 'IJ')
        COLLATE "und-x-icu") COLLATE "default",
    CASE lang WHEN 'en' THEN '^to ' WHEN 'de' THEN '^sich (?=[^ ]+$)' WHEN 'nl' THEN '^zich (?=[^ ]+$)'
              WHEN 'fr' THEN '^(se |s'')(?=[^ ]+$)' ELSE '^$' END, ''), 200);
CREATE FUNCTION pg_temp.standing(term jsonb) RETURNS smallint IMMUTABLE RETURN CASE term ->> 'status'
    WHEN 'preferred' THEN 2 WHEN 'admitted' THEN 1 WHEN 'unreviewed' THEN -1 WHEN 'forbidden' THEN -2 ELSE 0 END;
CREATE FUNCTION pg_temp.term(text text, standing int) RETURNS jsonb IMMUTABLE RETURN jsonb_strip_nulls(
    jsonb_build_object('text', text, 'status', ('{forbidden,unreviewed,NULL,admitted,preferred}'::text[])[standing + 3]));
CREATE FUNCTION pg_temp.pair(source jsonb, source_standing int, target jsonb, target_standing int) RETURNS jsonb IMMUTABLE
RETURN jsonb_build_object('sources', jsonb_build_array(pg_temp.term(source ->> 'text', source_standing)),
                          'targets', jsonb_build_array(pg_temp.term(target ->> 'text', target_standing)));
CREATE FUNCTION pg_temp.code(tag text) RETURNS text IMMUTABLE RETURN lower(substring(tag FROM '^[^-_]*'));
-- An abbreviation is a term of its own.
CREATE FUNCTION pg_temp.terms(listed jsonb) RETURNS TABLE (term jsonb, place bigint) IMMUTABLE LANGUAGE sql AS $$
    SELECT term, place FROM jsonb_array_elements(listed) WITH ORDINALITY t (term, place)
    UNION ALL SELECT jsonb_strip_nulls(jsonb_build_object('text', short, 'status', term -> 'status')), 100 + place
    FROM jsonb_array_elements(listed) WITH ORDINALITY t (term, place), jsonb_array_elements_text(term -> 'abbreviations') short
$$;

-- The dictionaries that served as glossaries. One that is a part of a sense inventory stays what it is.
CREATE TEMP TABLE converted ON COMMIT DROP AS
SELECT id, settings ->> 'source' AS source, settings ->> 'target' AS target, created_at,
       settings ->> 'file' IS NULL AND NOT settings ? 'lexicon' AS by_hand,
       coalesce('lexicon ' || (settings ->> 'lexicon'), 'file') AS origin
FROM object WHERE kind = 'dictionary' AND owner_id IS NULL
  AND (name LIKE 'my-glossary.%' OR id IN (SELECT object_id FROM listing WHERE role = 'glossary'));

WITH entry AS (
    SELECT c.id, s.id::bigint AS concept, s.data FROM converted c JOIN dictionary_sense s ON s.dictionary_id = c.id
    UNION ALL
    -- Those that were learnt, or loaded by format 0001, have pairs alone.
    SELECT id, dense_rank() OVER (PARTITION BY id ORDER BY source COLLATE "C", weight DESC, target COLLATE "C"),
           jsonb_strip_nulls(jsonb_build_object('pos', pos, 'sources', jsonb_build_array(pg_temp.term(source, 0)),
                                                'targets', jsonb_build_array(pg_temp.term(target, standing))))
    FROM (SELECT c.id, coalesce((SELECT min(b.target) FROM translation b WHERE b.dictionary_id = c.id
                                 AND b.source = t.key AND b.key = t.source AND b.lang <> t.lang), t.source) AS source,
                 t.target, t.pos, t.weight, t.standing
          FROM converted c JOIN translation t ON t.dictionary_id = c.id AND t.lang = c.source
          UNION ALL SELECT c.id, f.source, f.target, NULL, 0, -2
          FROM converted c JOIN forbidden_pair f ON f.dictionary_id = c.id AND f.lang = c.source) pairs
    WHERE NOT EXISTS (SELECT FROM dictionary_sense WHERE dictionary_id = pairs.id)
), pair AS (
    SELECT c.*, by_hand OR origin = 'file' AND e.data IN (  -- the shape in which a typed pair was stored
               pg_temp.pair(s.term, 0, t.term, 2), pg_temp.pair(s.term, 2, t.term, 0)) AS typed,
           e.concept, 1000 * s.place + t.place AS place, s.term AS source_term, t.term AS target_term,
           e.data || jsonb_build_object('sources', jsonb_build_array(s.term), 'targets', jsonb_build_array(t.term)) AS data
    FROM converted c JOIN entry e USING (id), pg_temp.terms(e.data -> 'sources') s, pg_temp.terms(e.data -> 'targets') t
)
INSERT INTO glossary_pair
-- Of what was typed, the latest comes first. A pair that stands twice keeps its strictest status, and every remark.
SELECT DISTINCT ON (id, source_term -> 'text', target_term -> 'text', data -> 'pos')
       id, 1, NULL, 1000000 + CASE WHEN by_hand THEN max(concept) OVER (PARTITION BY id) - concept ELSE concept END, place,
       created_at, typed,
       pg_temp.standing(source_term), pg_temp.standing(target_term),
       pg_temp.glossary_key(source_term, pg_temp.code(source)), pg_temp.glossary_key(target_term, pg_temp.code(target)),
       data || jsonb_strip_nulls(jsonb_build_object(
           'note', string_agg(data ->> 'note', '; ') OVER same, 'definition', string_agg(data ->> 'definition', '; ') OVER same))
FROM pair WINDOW same AS (PARTITION BY id, source_term -> 'text', target_term -> 'text', data -> 'pos')
ORDER BY id, source_term -> 'text', target_term -> 'text', data -> 'pos', pg_temp.standing(target_term) > -2,
         pg_temp.standing(target_term) DESC, concept;

INSERT INTO glossary_change
SELECT id, 1, created_at, 'convert', 'from a dictionary', false, CASE WHEN NOT by_hand THEN origin END,
       (SELECT jsonb_agg(entry) FROM glossary_pair WHERE glossary_id = c.id AND NOT glossary_pair.by_hand)
FROM converted c;
UPDATE object o SET kind = 'glossary',
    settings = jsonb_build_object('tags', jsonb_build_array(settings -> 'source', settings -> 'target'))
        || settings - '{lexicon,top}'::text[]
        || jsonb_build_object('source', pg_temp.code(settings ->> 'source'), 'target', pg_temp.code(settings ->> 'target')),
    summary = jsonb_build_object('pairs', (SELECT count(*) FROM glossary_pair WHERE glossary_id = o.id))
WHERE id IN (SELECT id FROM converted);
DELETE FROM listing WHERE role = 'dictionary' AND object_id IN (SELECT id FROM converted)
  AND object_id IN (SELECT object_id FROM listing WHERE role = 'glossary');
UPDATE listing SET role = 'glossary' WHERE object_id IN (SELECT id FROM converted);
DELETE FROM dependency WHERE object_id IN (SELECT id FROM converted);
DELETE FROM forbidden_pair WHERE dictionary_id IN (SELECT id FROM converted);
DO $$
DECLARE
    old int;
BEGIN
    FOR old IN SELECT id FROM converted LOOP
        EXECUTE format('DROP TABLE IF EXISTS translation_%s, dictionary_sense_%1$s', old);
    END LOOP;
END $$;
DROP FUNCTION pg_temp.glossary_key, pg_temp.standing, pg_temp.pair, pg_temp.code, pg_temp.term, pg_temp.terms;

-- Memories

CREATE TABLE memory_unit (
    memory_id integer NOT NULL, id bigint NOT NULL, source text NOT NULL, target text NOT NULL, metadata jsonb NOT NULL,
    codes text[], tmx text
) PARTITION BY LIST (memory_id);
CREATE UNIQUE INDEX memory_unit_key ON memory_unit (id, memory_id);
COMMENT ON TABLE memory_unit IS 'A memory''s units. Its two corpora hold their words, under the same ids';
COMMENT ON COLUMN memory_unit.source IS 'Without inline codes';
COMMENT ON COLUMN memory_unit.codes IS 'Each side as a seg of TMX, where it has more than its text';
COMMENT ON COLUMN memory_unit.tmx IS 'The whole tu, if it came from TMX';

CREATE TABLE retired_unit (
    memory_id integer NOT NULL REFERENCES object ON DELETE CASCADE, digest text NOT NULL, PRIMARY KEY (memory_id, digest)
);
COMMENT ON TABLE retired_unit IS
    'What has been corrected or removed in a memory, so that appending does not bring it back';
COMMENT ON COLUMN retired_unit.digest IS 'unit_digest()';

DO $$
DECLARE
    memory record;
    spelt CONSTANT text := $spelt$(
        SELECT s.id, rtrim(string_agg(form || CASE WHEN i = ANY (glued) THEN '' ELSE ' ' END, '' ORDER BY i), ' ') AS text
        FROM sentence_%1$s s CROSS JOIN unnest(words) WITH ORDINALITY t (word, i) JOIN word_%1$s w ON w.id = t.word
        GROUP BY s.id)$spelt$;
BEGIN
    FOR memory IN
        SELECT m.id, a.id AS source, b.id AS target FROM object m
        JOIN object a ON a.owner_id = m.id AND a.settings -> 'lang' = m.settings -> 'source'
        JOIN object b ON b.owner_id = m.id AND b.settings -> 'lang' = m.settings -> 'target' WHERE m.kind = 'parallel'
    LOOP
        EXECUTE format('CREATE TABLE memory_unit_%s PARTITION OF memory_unit FOR VALUES IN (%1$s)', memory.id);
        EXECUTE format('ALTER TABLE memory_unit_%s ALTER memory_id SET DEFAULT %1$s', memory.id);
        EXECUTE format(
            'INSERT INTO memory_unit SELECT %s, s.id, a.text, b.text, d.metadata || coalesce(s.metadata, ''{}'')'
            ' FROM %s a JOIN %s b USING (id) JOIN sentence_%s s USING (id) JOIN document_%4$s d ON d.id = s.document_id'
            ' ORDER BY s.id', memory.id, format(spelt, memory.source), format(spelt, memory.target), memory.source);
        EXECUTE format('ANALYZE memory_unit_%s', memory.id);
    END LOOP;
END $$;

CREATE TABLE unit_fingerprint (
    memory_id integer NOT NULL REFERENCES object ON DELETE CASCADE, lang text NOT NULL, size integer NOT NULL,
    ids bytea NOT NULL, tokens bytea NOT NULL
);
-- Every search reads much of it, so it is not compressed.
ALTER TABLE unit_fingerprint ALTER ids SET STORAGE EXTERNAL, ALTER tokens SET STORAGE EXTERNAL;
CREATE INDEX unit_fingerprint_size ON unit_fingerprint (memory_id, lang, size);
COMMENT ON TABLE unit_fingerprint IS 'Units of one length, for fuzzy search; see glossbase/projects/unit_fingerprints.py';
COMMENT ON COLUMN unit_fingerprint.size IS 'Tokens';
COMMENT ON COLUMN unit_fingerprint.ids IS 'Eight bytes each, the high ones first';
COMMENT ON COLUMN unit_fingerprint.tokens IS 'The first byte of each folded token''s SHA-256';

DO $$
DECLARE
    side object;
BEGIN
    FOR side IN SELECT c.* FROM object c JOIN object m ON m.id = c.owner_id WHERE (c.kind, m.kind) = ('corpus', 'parallel') LOOP
        EXECUTE format($insert$
            INSERT INTO unit_fingerprint SELECT $1, $2, size, string_agg(int8send(id), ''), string_agg(codes, '') FROM (
                SELECT s.id, count(*) AS size, string_agg(code, '' ORDER BY i) AS codes
                FROM sentence_%1$s s CROSS JOIN unnest(words) WITH ORDINALITY t (word, i)
                JOIN (SELECT id, substr(sha256(convert_to(key, 'UTF8')), 1, 1) AS code FROM word_%1$s OFFSET 0) w ON w.id = t.word
                GROUP BY s.id) unit GROUP BY size, id / 131072$insert$, side.id)
        USING side.owner_id, side.settings ->> 'lang';
    END LOOP;
END $$;

-- Review

ALTER TABLE lexicon_term ADD pos text;
UPDATE lexicon_term SET pos = 'NOUN' FROM object o WHERE o.id = lexicon_id AND side = 'source' AND o.settings ? 'method';
ALTER TABLE verdict ADD pos text, DROP CONSTRAINT verdict_status_check, ADD CONSTRAINT verdict_status_check
    CHECK (status IN ('accepted', 'rejected', 'forbidden', 'dismissed', 'proposed'));
COMMENT ON COLUMN verdict.key IS 'The target term''s key; empty where the source term is dismissed';
UPDATE verdict v SET pos = t.pos FROM lexicon_term t WHERE (t.lexicon_id, t.side, t.key) = (v.lexicon_id, 'source', v.source);

-- What format 0001 lacked: the languages' tags, and the strings of tags in a corpus.

UPDATE object SET settings = settings || jsonb_build_object('tags', jsonb_build_array(settings -> 'source', settings -> 'target'))
WHERE kind = 'parallel' AND NOT settings ? 'tags';

DO $$
DECLARE
    corpus int;
BEGIN
    FOR corpus IN SELECT id FROM object WHERE kind = 'corpus' AND NOT settings ? 'classes' LOOP
        CREATE TEMP TABLE class AS
        SELECT tag, pos, (row_number() OVER (ORDER BY sum(count) DESC, tag, pos))::int AS code
        FROM word WHERE corpus_id = corpus GROUP BY tag, pos;
        -- Rewriting the table is several times faster than updating its rows under their indexes.
        EXECUTE format(
            'CREATE TEMP TABLE tagged AS SELECT s.*, t.text FROM sentence_%1$s s JOIN ('
            '    SELECT s.id, string_agg(chr(code), '''' ORDER BY i) AS text'
            '    FROM sentence_%1$s s CROSS JOIN unnest(words) WITH ORDINALITY t (word, i)'
            '    JOIN (SELECT id, code FROM word_%1$s JOIN class USING (tag, pos)) w ON w.id = t.word'
            '    GROUP BY s.id) t USING (id);'
            'TRUNCATE sentence_%1$s;'
            'INSERT INTO sentence_%1$s (corpus_id, id, document_id, words, lemmas, glued, metadata, tags)'
            ' SELECT corpus_id, id, document_id, words, lemmas, glued, metadata, text FROM tagged ORDER BY id', corpus);
        UPDATE object SET settings = jsonb_build_object('attributes', '[]'::jsonb) || settings || jsonb_build_object(
            'classes', (SELECT jsonb_agg(jsonb_build_array(tag, pos) ORDER BY code) FROM class))
        WHERE id = corpus;
        DROP TABLE class, tagged;
    END LOOP;
END $$;

-- Engines

CREATE TABLE engine (
    project_id integer REFERENCES object ON DELETE CASCADE,
    name text NOT NULL,
    UNIQUE NULLS NOT DISTINCT (project_id)
);
COMMENT ON TABLE engine IS 'The engine that each project takes its drafts from';
COMMENT ON COLUMN engine.project_id IS 'NULL outside any project';
COMMENT ON COLUMN engine.name IS 'A model on Hugging Face, a folder, or a chat server''s address';

CREATE TABLE draft (
    project_id integer REFERENCES object ON DELETE CASCADE,
    engine text NOT NULL,
    source text NOT NULL,
    target text NOT NULL,
    key text NOT NULL,
    sentence text NOT NULL,
    translation text NOT NULL,
    analysis jsonb NOT NULL,
    made_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX draft_key ON draft USING hash (key);
COMMENT ON TABLE draft IS 'What engines have made of sentences';
COMMENT ON COLUMN draft.project_id IS 'NULL outside any project';
COMMENT ON COLUMN draft.source IS 'The sentence''s language';
COMMENT ON COLUMN draft.key IS 'sentence_key()';
COMMENT ON COLUMN draft.analysis IS 'Its words; see glossbase/schema/sql/context/6_draft.sql';

-- The ranker uses no encoder. Its tables of words were caches. Three more features have better successors.
DROP TABLE encoded_word;
DELETE FROM dependency WHERE object_id IN (SELECT id FROM object WHERE kind = 'encoding');
DELETE FROM object WHERE kind = 'encoding';
UPDATE object SET
    summary = jsonb_set(summary, '{weights}',
                        (summary -> 'weights') - '{table_word,table_context,encoder_alone,encoder_sentence}'::text[]
                        - '{phrasal,subject,ending}'::text[]),
    settings = settings - 'encoder' || '{"method": "default"}'
WHERE kind = 'ranker';
