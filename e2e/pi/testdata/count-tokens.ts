// Prints the o200k tokens in the tools and the system prompt of the chat request on standard input.
import { json } from "node:stream/consumers";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

const { tools, messages } = (await json(process.stdin)) as { tools: object[]; messages: { content: string }[] };
console.log(countTokens(JSON.stringify(tools)) + countTokens(messages[0]?.content ?? ""));
