// Answers the consent page that Google shows in place of results to a profile without cookies.
import { Consent } from "../../../bridge/wire/gen/tabwire/v1/read_pb.ts";
import type { ConsentFunctions } from "../../page/bundles/consent.ts";
import { DocumentGone } from "../browser/inject.ts";
import type { ReadingTab } from "./reading-tab.ts";

/** Only Google's own hosts, because in the everyday profile the answer is real consent in the user's name. */
const CONSENT_PAGE = /^https:\/\/consent\.google\.(com|[a-z]{2}|com?\.[a-z]{2})\//;
const SUBMIT_TIMEOUT_MS = 3000;

/** Throws DocumentGone once the answer is on its way, so that the read goes on with the next document. */
export async function answerConsent(tab: ReadingTab, answer: Consent): Promise<void> {
  const { navigation } = tab;
  const { url, documentId } = navigation;
  if (answer === Consent.UNSPECIFIED || !CONSENT_PAGE.test(url) || tab.answeredConsent) return;
  const page = await tab.page<ConsentFunctions>("consent");
  tab.answeredConsent = true;
  if (!(await page.submit(answer === Consent.ACCEPT ? "accept" : "reject"))) return;
  const left = (): boolean =>
    navigation.stage === "requested" || navigation.url !== url || navigation.documentId !== documentId;
  if (await tab.loading.until(left, SUBMIT_TIMEOUT_MS, tab.call.signal)) throw new DocumentGone("it was answered");
}
