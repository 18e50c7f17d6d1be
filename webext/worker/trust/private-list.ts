// The sites that an agent may not even read without asking. The user's own changes are kept apart from these.

const words = (text: string): string[] => text.trim().split(/\s+/);

export const PRIVATE_GROUPS: Record<string, string[]> = {
  "Mail and messages": words(`
    mail.google.com messages.google.com voice.google.com outlook.live.com outlook.office.com outlook.office365.com
    outlook.cloud.microsoft teams.microsoft.com mail.yahoo.com mail.aol.com mail.proton.me app.fastmail.com app.hey.com
    app.tuta.com mail.zoho.com mail.yandex.com mail.qq.com mail.163.com icloud.com web.whatsapp.com web.telegram.org
    messenger.com app.slack.com discord.com/channels x.com/messages x.com/i/chat linkedin.com/messaging`),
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
