-- The features that methods weigh. To add one, compute it in a function, give it a line here, and refit.
--
-- A function is f(q question, pool candidate[]) -> jsonb[]: an object of features for each candidate, in order.
-- It is called only if the method weighs one of them. A feature that is missing or null counts as 0.

CREATE OR REPLACE VIEW feature (name, function, fitted) AS VALUES
    ('frequency',      'prior_features',   true),
    ('high_frequency', 'prior_features',   true),
    ('listed',         'link_features',    true),
    ('forward',        'link_features',    true),
    ('backward',       'link_features',    true),
    ('synonym',        'link_features',    true),
    ('phrases',        'link_features',    true),
    ('multiword',      'link_features',    true),
    ('phrase_match',   'link_features',    true),
    ('phrase_part',    'link_features',    true),
    ('compound',       'link_features',    true),
    ('context',        'context_features', true),
    ('neighbours',     'context_features', true),
    ('lm',             'lm_features',      true),
    ('vectors',        'vector_features',  true),
    ('encoder',        'encoder_features', true),
    ('encoder_alone',  'encoder_features', true),
    ('glossary',       'link_features',    false),
    ('prior',          'prior_features',   false),
    ('channel',        'prior_features',   false),
    ('dictionary',     'prior_features',   false),
    ('count',          'count_features',   false),
    ('lm_path',        'lm_features',      false);
COMMENT ON VIEW feature IS 'The features of a candidate. `tune` weighs those that are fitted';

CREATE OR REPLACE FUNCTION strength(links jsonb, name text) RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce((links -> name)::float8, 0);
COMMENT ON FUNCTION strength IS 'One of a candidate''s links, or 0';
