// Runs in each of our own pages before the page's script.
import { setChrome } from "./native.ts";
import { storage } from "./storage.ts";

setChrome({ storage: storage() });
