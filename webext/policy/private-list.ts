// The sites that an agent may not even read without asking. The user's own changes are kept apart from these.

const words = (text: string): string[] => text.trim().split(/\s+/);

export const PRIVATE_GROUPS: Record<string, string[]> = {
  "Mail and messages": words(`
    mail.google.com messages.google.com voice.google.com outlook.live.com outlook.office.com outlook.office365.com
    outlook.cloud.microsoft teams.microsoft.com mail.yahoo.com mail.aol.com mail.proton.me app.fastmail.com app.hey.com
    app.tuta.com mail.zoho.com mail.yandex.com mail.qq.com mail.163.com icloud.com web.whatsapp.com web.telegram.org
    messenger.com x.com/messages x.com/i/chat linkedin.com/messaging instagram.com/direct facebook.com/messages`),
  "Team chat": words(`
    slack.com app.slack.com discord.com/channels chat.google.com teams.live.com teams.cloud.microsoft app.element.io
    zulipchat.com cloud.mattermost.com web.webex.com app.zoom.us chat.reddit.com chatgpt.com/c claude.ai/chat
    gemini.google.com/app`),
  "Documents and files": words(`
    docs.google.com drive.google.com drive.usercontent.google.com keep.google.com calendar.google.com
    contacts.google.com photos.google.com sharepoint.com onedrive.live.com officeapps.live.com m365.cloud.microsoft
    word.cloud.microsoft excel.cloud.microsoft powerpoint.cloud.microsoft loop.cloud.microsoft notion.so app.notion.com
    dropbox.com app.box.com drive.proton.me docs.proton.me atlassian.net quip.com coda.io/d airtable.com
    evernote.com/client figma.com/files figma.com/design figma.com/board miro.com/app app.asana.com app.clickup.com
    trello.com/b trello.com/c overleaf.com/project app.docusign.com apps.docusign.com`),
  "Identity providers": words(`
    okta.com okta-emea.com oktapreview.com onelogin.com manage.auth0.com duosecurity.com console.jumpcloud.com
    pingone.com cloudflareaccess.com myapps.microsoft.com myapplications.microsoft.com myaccount.microsoft.com
    mysignins.microsoft.com id.atlassian.com secure.login.gov`),
  "Banks and payments": words(`
    bank chase.com bankofamerica.com wellsfargo.com citi.com capitalone.com usbank.com pnc.com americanexpress.com
    discover.com schwab.com fidelity.com vanguard.com robinhood.com rbcroyalbank.com td.com hsbc.com hsbc.co.uk
    barclays.co.uk lloydsbank.co.uk natwest.com santander.co.uk monzo.com revolut.com n26.com wise.com commbank.com.au
    paypal.com/myaccount account.venmo.com pay.google.com wallet.google.com dashboard.stripe.com app.mercury.com
    coinbase.com kraken.com binance.com`),
  "Password vaults": words(`
    my.1password.com my.1password.eu my.1password.ca vault.bitwarden.com vault.bitwarden.eu lastpass.com app.dashlane.com
    keepersecurity.com/vault pass.proton.me passwords.google.com`),
  "Cloud consoles": words(`
    console.aws.amazon.com awsapps.com console.cloud.google.com console.firebase.google.com admin.google.com
    portal.azure.com entra.microsoft.com admin.microsoft.com dash.cloudflare.com cloud.digitalocean.com
    console.hetzner.com dashboard.heroku.com app.netlify.com vercel.com/account supabase.com/dashboard
    platform.openai.com/api-keys platform.openai.com/settings console.anthropic.com`),
  "Account pages": words(`
    myaccount.google.com myactivity.google.com takeout.google.com account.microsoft.com account.live.com
    account.apple.com appleid.apple.com account.proton.me accountscenter.facebook.com github.com/settings
    gitlab.com/-/user_settings npmjs.com/settings pypi.org/manage x.com/settings amazon.com/cpe amazon.com/ax/account
    amazon.com/your-orders amazon.com/gp/css`),
};

export const BUILT_IN_PRIVATE = Object.values(PRIVATE_GROUPS).flat();

/** These give each customer a host, as in acme.slack.com. The vendor's own hosts are public. */
const TENANT_DOMAINS = words(`slack.com okta.com onelogin.com zulipchat.com`);
/** These have the app on the main host, and public pages beside it. */
const APP_DOMAINS = words(`dropbox.com airtable.com`);
const VENDORS_HOST = /^(api|blog|community|developers?|docs|help|status|support)\./;

/** Whether a host under a built-in entry is the vendor's public site, which the entry does not cover. */
export function isVendorsPublicSite(entry: string, host: string): boolean {
  const hasTenants = TENANT_DOMAINS.includes(entry);
  if (hasTenants && (host === entry || host === `www.${entry}`)) return true;
  return (hasTenants || APP_DOMAINS.includes(entry)) && host.replace(VENDORS_HOST, "") === entry && host !== entry;
}
