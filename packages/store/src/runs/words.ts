// SQLite's tokenizers split neither Chinese nor camelCase, so they get text that is already cut into words.
// A change here needs a migration that rebuilds the index.

/** Letters that Unicode does not take apart. */
const PLAIN: Record<string, string> = { ø: 'o', ł: 'l', đ: 'd', æ: 'ae', œ: 'oe', ß: 'ss', ς: 'σ' };
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');
const CAMEL_BOUNDARY = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g;
const IDENTIFIER = /[A-Za-z\d]{2,200}/g;
/** Only a word of three characters or more is searched as a prefix. A shorter one would match too much. */
const PREFIX_SEARCHABLE = /\S{3}$/;
/** A shorter word, such as `404` or `add`, would often begin an id by chance. */
const ID_PREFIX = /^[\da-f]{4,}$/;
/** Accents and the like, apart from the two marks that make another Japanese syllable. */
const ACCENT = /(?!\u3099|\u309a)\p{Script=Inherited}/gu;
const SEPARATOR = /[^\p{L}\p{N}\p{M}\p{ExtPict}]/gu;
/** In scripts without spaces each character is indexed as a word, and a word is searched as a phrase. */
const ONE_CHARACTER_WORD =
  /[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}\p{ExtPict}]/gu;

/** The words of a text, with no case and no accents, and with spaces between them. */
export function wordsOf(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(ACCENT, '')
    .normalize('NFC')
    .replace(SPECIAL_LETTER, (letter) => PLAIN[letter] ?? letter)
    .replace(SEPARATOR, ' ')
    .replace(ONE_CHARACTER_WORD, ' $& ');
}

/** The parts of a text's camelCase identifiers. */
export function partsOf(text: string): string {
  const parted = new Set<string>();
  for (const [identifier] of text.matchAll(IDENTIFIER)) {
    const parts = identifier.replace(CAMEL_BOUNDARY, ' ');
    if (parts !== identifier) parted.add(parts);
  }
  return [...parted].join(' ');
}

export interface SearchTerm {
  /** For FTS5. `wordsOf` leaves no quote, so nothing that was typed can be syntax. */
  query: string;
  /** Present if the word may be the start of a run's id. */
  idPrefix?: string;
}

/** A term for each word that a person typed. */
export function searchTerms(typed: string): SearchTerm[] {
  return [...new Set(typed.split(/\s+/))]
    .filter((word) => wordsOf(word).trim() !== '')
    .map((word) => ({
      query: [...new Set([word, word.replace(CAMEL_BOUNDARY, ' ')])].map(phraseOf).join(' OR '),
      idPrefix: ID_PREFIX.exec(wordsOf(word).trim())?.[0],
    }));
}

function phraseOf(word: string): string {
  const words = wordsOf(word);
  return `"${words}"${PREFIX_SEARCHABLE.test(words) ? '*' : ''}`;
}
