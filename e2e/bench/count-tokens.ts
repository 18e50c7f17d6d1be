// Prints the o200k tokens in the text on standard input.
import { text } from "node:stream/consumers";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

console.log(countTokens(await text(process.stdin)));
