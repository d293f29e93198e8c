-- The drafts that engines have made.

CREATE OR REPLACE FUNCTION sentence_key(sentence text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN btrim(regexp_replace(plain(sentence) COLLATE "und-x-icu", '\s+', ' ', 'g')) COLLATE "default";
COMMENT ON FUNCTION sentence_key IS 'What a sentence''s drafts are found by: its text with single spaces';

CREATE OR REPLACE FUNCTION draft_of(owner int, engine text, source text, target text, sentence text) RETURNS draft
LANGUAGE plpgsql STABLE SET search_path FROM CURRENT SET plan_cache_mode = force_generic_plan AS $$
#variable_conflict use_variable
BEGIN
    RETURN (SELECT d FROM draft d WHERE d.key = sentence_key(sentence) AND d.project_id IS NOT DISTINCT FROM owner
            AND (d.engine, d.source, d.target) = (engine, source, target) ORDER BY d.made_at LIMIT 1);
END $$;
COMMENT ON FUNCTION draft_of IS 'A project''s draft of a sentence by one engine';
