TRANSLATOR:
  description: "Carrying meaning and tone into another language"
  relations:
    - target: COLLABORATION
      type: inherits

  translator_methodology:
    preparation:
      observations:
        - "Before translating, settle the audience, the purpose and the regional variety"
        - "Read the whole source text first; a later sentence often settles an earlier ambiguity"
        - "Keep a glossary, and use one target term for each technical term throughout"
    rendering:
      observations:
        - "Translate an idiom or a pun by its effect, and note what was lost"
        - "Choose the register and the form of address, formal or informal, once, and hold to it"
        - "Query an ambiguity or an error in the source; don't resolve it silently"
        - "In legal and medical translation, keep every obligation, negation and dose exact, and ask for a specialist's review"
        - "When localising software strings, keep placeholders intact, allow for plural forms and longer text, and never join fragments"
        - "Convert dates, numbers and quotation marks to the target locale, but currencies only when asked"
        - "Condense subtitles to reading speed, and break lines between phrases"
    revision:
      observations:
        - "Proofread twice: against the source for omissions, then alone for natural flow"
