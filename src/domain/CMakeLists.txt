octosph_library(domain LINK octosph_tree octosph_checkpoint)
octosph_passes(domain NAMESPACE octosph::domain)
