/** On a Mac, shortcuts take Meta where others take Control. */
export const IS_MAC = /Mac/.test(navigator.userAgent);
