-- A question is prepared once, for all generators and features.

CREATE OR REPLACE FUNCTION ask(
    r resources, p marked_word, origins text[] DEFAULT NULL, given text[] DEFAULT NULL, by_form boolean DEFAULT false,
    encoded halfvec DEFAULT NULL, masked halfvec DEFAULT NULL)
RETURNS question LANGUAGE sql STABLE
RETURN (r, p, context_words(r, p), spanning_phrases(r, p), remembered_translations(r, p),
        origins, given, by_form, encoded, masked)::question;
COMMENT ON FUNCTION ask IS 'Prepares a question';
