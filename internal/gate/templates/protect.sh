#!/bin/sh
# A sample PreToolUse hook: it refuses an agent's writes to the gate's policy and
# workflow. To use it, merge hook.sample.json into .claude/settings.json.
# It stops mistakes. What stops intent is the code owners' review.

protected='\.trustwarden([/\\" ]|$)|trustwarden\.lock|trustwarden-gate\.yml|CODEOWNERS'
# The value of one of these keys in the tool's input, up to the match.
naming='"(file_path|notebook_path|command)"[[:space:]]*:[[:space:]]*"([^"\\]|\\.)*'
recording='trustwarden +gate +(override|accept|.*--record)'

if tr -d '\n' | grep -Eiq "$naming($protected|$recording)"; then
	echo "The extension gate's policy, workflow and records are for a person to change." >&2
	exit 2
fi
