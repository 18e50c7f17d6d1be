version: v2
inputs:
  - directory: bridge/proto
plugins:
  - local: [go, tool, protoc-gen-go]
    out: .
    opt: module=tabwire
  - local: protoc-gen-es
    out: bridge/wire/gen
    opt: [target=ts, json_types=true, import_extension=ts]
