// memkit's hook for OpenCode. `memkit init` writes this file, and leaves it alone once it is edited.
import { execFile } from "node:child_process"

const PROGRAM = "memkit-recall"
const TOOLS = new Set(["bash", "read", "write", "edit", "multiedit", "apply_patch", "patch"])

export const Memkit = async ({ client, directory }) => {
  // For each session, the start that it hasn't been briefed for, or null. Resuming fires no event.
  const starts = new Map()
  // For each session, a mark of its latest request to the model, which tells two replies apart.
  const requests = new Map()

  // What the hook says. Any failure is silence: an exception would fail the prompt or the call.
  const ask = (hook_event_name, session_id, fields) =>
    new Promise((resolve) => {
      const hook = execFile(PROGRAM, ["--agent", "opencode"], { timeout: 10_000 }, (_, printed) => resolve(printed))
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify({ hook_event_name, session_id, cwd: directory, ...fields }))
    })
      .then((printed) => {
        const { hookSpecificOutput, systemMessage: message } = JSON.parse(printed || "{}")
        if (message) Promise.resolve().then(() => client.tui.showToast({ body: { message, variant: "info" } })).catch(() => {})
        return hookSpecificOutput ?? {}
      })
      .catch(() => ({}))

  const briefing = async (session, prompt_id) => {
    const source = starts.has(session) ? starts.get(session) : "resume"
    starts.set(session, null)
    if (source === "subagent") return ask("SubagentStart", session, { agent_id: session })
    return source ? ask("SessionStart", session, { source, prompt_id }) : {}
  }

  const call = ({ tool, sessionID, callID }, args) => ({
    tool_name: tool,
    tool_input: args,
    tool_use_id: requests.has(sessionID) ? `${requests.get(sessionID)}/${callID}` : callID,
  })

  return {
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") starts.set(properties.info.id, properties.info.parentID ? "subagent" : "startup")
      if (type === "session.compacted") starts.set(properties.sessionID, "compact")
    },

    "chat.params": async ({ sessionID, agent }) => {
      // A title is asked for while the first reply is under way.
      if ((agent?.name ?? agent) !== "title") requests.set(sessionID, Date.now())
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const prompt = typed.map((part) => part.text).join("\n")
      const answers = [await briefing(sessionID, message.id)]
      answers.push(await ask("UserPromptSubmit", sessionID, { prompt, prompt_id: message.id }))

      const text = answers.flatMap((answer) => answer.additionalContext ?? []).join("\n")
      // Parts are sorted by their ids.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}k`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "tool.execute.before": async (input, { args }) => {
      if (!TOOLS.has(input.tool)) return
      const answer = await ask("PreToolUse", input.sessionID, call(input, args))
      if (answer.permissionDecision) throw new Error(answer.permissionDecisionReason)
    },

    "tool.execute.after": async (input, result) => {
      if (!TOOLS.has(input.tool) || typeof result?.output !== "string") return
      // A compaction in the middle of a turn is followed by no prompt.
      const answers = [starts.get(input.sessionID) ? await briefing(input.sessionID, input.callID) : {}]
      answers.push(await ask("PostToolUse", input.sessionID, { ...call(input, input.args), tool_response: result.output }))
      for (const { additionalContext } of answers) {
        if (additionalContext) result.output += `\n\n${additionalContext}`
      }
    },
  }
}
