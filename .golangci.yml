version: "2"
run:
  build-tags: [wine, ssh, apps, firefox]
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, gocritic, misspell, nilerr, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
  settings:
    # The floors of host/internal, top first. Each package may import those below its own floor, and none beside it.
    depguard:
      rules:
        mcp:
          files: ["**/host/internal/mcp/**"]
          deny: [&cli { pkg: "tabwire/host/internal/cli$" }, &server { pkg: "tabwire/host/internal/server" }]
        server:
          files: ["**/host/internal/server/**"]
          deny: [*cli, &mcp { pkg: "tabwire/host/internal/mcp" }]
        catalogue:
          files: ["**/host/internal/catalogue/**"]
          deny: [*cli, *mcp, *server]
        tools:
          files: ["**/host/internal/tools/**"]
          deny: [*cli, *mcp, *server, &catalogue { pkg: "tabwire/host/internal/catalogue" }]
        route:
          files: ["**/host/internal/route/**"]
          deny: [*cli, *mcp, *server, *catalogue, &tools { pkg: "tabwire/host/internal/tools" }]
        launch:
          files: ["**/host/internal/launch/**"]
          deny: [*cli, *mcp, *server, *catalogue, *tools, &route { pkg: "tabwire/host/internal/route" }]
        far:
          files: ["**/host/internal/far/**"]
          deny: [*cli, *mcp, *server, *catalogue, *tools, *route]
        client:
          files: ["**/host/internal/client/**"]
          deny: [*cli, *mcp, *server, *catalogue, *tools, *route, &launch { pkg: "tabwire/host/internal/launch" }]
        command:
          files: ["**/host/internal/command/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              &client { pkg: "tabwire/host/internal/client" },
              &search { pkg: "tabwire/host/internal/search" },
              &summary { pkg: "tabwire/host/internal/summary" },
              &visit { pkg: "tabwire/host/internal/visit" },
            ]
        search:
          files: ["**/host/internal/search/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              *client,
              &command { pkg: "tabwire/host/internal/command" },
              *summary,
              *visit,
            ]
        summary:
          files: ["**/host/internal/summary/**"]
          deny: [*cli, *mcp, *server, *catalogue, *tools, *route, *launch, *client, *command, *search, *visit]
        visit:
          files: ["**/host/internal/visit/**"]
          deny: [*cli, *mcp, *server, *catalogue, *tools, *route, *launch, *client, *command, *search, *summary]
        fetch:
          files: ["**/host/internal/fetch/**"]
          deny: [*cli, *mcp, *server, *catalogue, *tools, *route, *launch, *client, *command, *search, *summary, *visit]
        files:
          files: ["**/host/internal/files/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              *client,
              *command,
              *search,
              *summary,
              *visit,
              &fetch { pkg: "tabwire/host/internal/fetch" },
            ]
        chrome:
          files: ["**/host/internal/chrome/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              *client,
              *command,
              *search,
              *summary,
              *visit,
              *fetch,
              &files { pkg: "tabwire/host/internal/files" },
              &config { pkg: "tabwire/host/internal/config" },
              &journal { pkg: "tabwire/host/internal/journal" },
            ]
        config:
          files: ["**/host/internal/config/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              *client,
              *command,
              *search,
              *summary,
              *visit,
              *fetch,
              *files,
              &chrome { pkg: "tabwire/host/internal/chrome" },
              *journal,
            ]
        journal:
          files: ["**/host/internal/journal/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              *client,
              *command,
              *search,
              *summary,
              *visit,
              *fetch,
              *files,
              *chrome,
              *config,
            ]
        document:
          files: ["**/host/internal/document/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              *client,
              *command,
              *search,
              *summary,
              *visit,
              *fetch,
              *files,
              *chrome,
              *config,
              *journal,
            ]
        address:
          files: ["**/host/internal/address/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              *client,
              *command,
              *search,
              *summary,
              *visit,
              *fetch,
              *files,
              *chrome,
              *config,
              *journal,
              &document { pkg: "tabwire/host/internal/document" },
              &deadline { pkg: "tabwire/host/internal/deadline" },
            ]
        deadline:
          files: ["**/host/internal/deadline/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              *client,
              *command,
              *search,
              *summary,
              *visit,
              *fetch,
              *files,
              *chrome,
              *config,
              *journal,
              *document,
              &address { pkg: "tabwire/host/internal/address" },
            ]
        budget:
          files: ["**/host/internal/budget/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              *client,
              *command,
              *search,
              *summary,
              *visit,
              *fetch,
              *files,
              *chrome,
              *config,
              *journal,
              *document,
              *address,
              *deadline,
            ]
        fault:
          files: ["**/host/internal/fault/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              *client,
              *command,
              *search,
              *summary,
              *visit,
              *fetch,
              *files,
              *chrome,
              *config,
              *journal,
              *document,
              *address,
              *deadline,
              &text { pkg: "tabwire/host/internal/text" },
            ]
        text:
          files: ["**/host/internal/text/**"]
          deny:
            [
              *cli,
              *mcp,
              *server,
              *catalogue,
              *tools,
              *route,
              *launch,
              *client,
              *command,
              *search,
              *summary,
              *visit,
              *fetch,
              *files,
              *chrome,
              *config,
              *journal,
              *document,
              *address,
              *deadline,
              &fault { pkg: "tabwire/host/internal/fault" },
            ]
    misspell:
      ignore-rules: [cancelled]
    staticcheck:
      # Error messages are whole sentences that a person or a model reads.
      checks: [all, -ST1005, -ST1000, -QF1008]
formatters:
  enable: [gofmt]
