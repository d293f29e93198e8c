-- The features that methods weigh. To add one, compute it in a function, give it a line here, and refit.
--
-- A function is f(q question, pool candidate[]) -> jsonb[]: an object of features for each candidate, in order.
-- It is called only if the method weighs one of them. A feature that is missing or null counts as 0.
-- A weight named context/VERB is added to that of context for verbs; by_pos says for which `tune` fits such weights.

CREATE OR REPLACE VIEW feature (name, function, fitted, by_pos) AS VALUES
    ('frequency',        'prior_features',   true,  true),
    ('high_frequency',   'prior_features',   true,  false),
    ('frequency_gap',    'prior_features',   true,  false),
    ('general',          'prior_features',   true,  false),
    ('share',            'prior_features',   true,  true),
    ('flow',             'prior_features',   true,  true),
    ('listed',           'link_features',    true,  false),
    ('forward',          'link_features',    true,  true),
    ('backward',         'link_features',    true,  false),
    ('word_class',       'link_features',    true,  false),
    ('marked',           'link_features',    true,  false),
    ('resemblance',      'link_features',    true,  false),
    ('ending',           'link_features',    true,  false),
    ('inflected',        'link_features',    true,  false),
    ('phrases',          'link_features',    true,  true),
    ('multiword',        'link_features',    true,  false),
    ('phrase_match',     'link_features',    true,  false),
    ('phrase_part',      'link_features',    true,  false),
    ('abbreviation',     'link_features',    true,  false),
    ('phrasal',          'link_features',    true,  false),
    ('governed',         'link_features',    true,  false),
    ('compound',         'link_features',    true,  false),
    ('context',          'context_features', true,  true),
    ('strongest',        'context_features', true,  false),
    ('neighbours',       'context_features', true,  false),
    ('sense_context',    'context_features', true,  true),
    ('subject',          'subject_features', true,  false),
    ('lm',               'lm_features',      true,  false),
    ('vectors',          'vector_features',  true,  true),
    ('nearest_word',     'vector_features',  true,  true),
    ('entry_word',       'vector_features',  true,  false),
    ('sense_vectors',    'vector_features',  true,  false),
    ('memory',           'memory_features',  true,  false),
    ('memory_dice',      'memory_features',  true,  false),
    ('memory_context',   'memory_features',  true,  false),
    ('table_word',       'table_features',   true,  false),
    ('table_context',    'table_features',   true,  false),
    ('encoder_alone',    'encoder_features', true,  false),
    ('encoder_sentence', 'encoder_features', true,  false),
    ('glossary',         'offered_features', false, false),
    ('lexicon',          'offered_features', false, false),
    ('house_word',       'offered_features', false, false),
    ('proposal',         'offered_features', false, false),
    ('parts',            'offered_features', false, false),
    ('status',           'link_features',    false, false),
    ('file_order',       'link_features',    false, false),
    ('prior',            'prior_features',   false, false),
    ('channel',          'prior_features',   false, false),
    ('dictionary',       'prior_features',   false, false),
    ('count',            'count_features',   false, false),
    ('lm_path',          'lm_features',      false, false);
COMMENT ON VIEW feature IS 'The features of a candidate. `tune` weighs those that are fitted';

CREATE OR REPLACE FUNCTION strength(links jsonb, name text) RETURNS float8 LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN coalesce((links -> name)::float8, 0);
COMMENT ON FUNCTION strength IS 'One of a candidate''s links, or 0';
