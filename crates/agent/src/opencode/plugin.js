// memkit's hook for OpenCode. `memkit init` writes this file, and leaves it alone once it is edited.
import { execFile } from "node:child_process"

const PROGRAM = "memkit-recall"
// The tools whose results can bring a note.
const TOOLS = new Set(["bash", "read", "write", "edit", "multiedit", "apply_patch", "patch"])
// `opencode run` exits at the end of the turn, before any further reply.
const IS_HEADLESS = process.argv.slice(2).includes("run")

export const Memkit = async ({ client, directory }) => {
  // For each session, the start that it hasn't been briefed for, or null. Resuming fires no event.
  const starts = new Map()
  // For each session, a mark of its latest request to the model, which tells two replies apart.
  const requests = new Map()
  // The sessions whose latest message came from a plugin, and not from the user.
  const continued = new Set()

  // What the hook says. Any failure is silence: an exception would fail the prompt or the call.
  const ask = (hook_event_name, session_id, fields) =>
    new Promise((resolve) => {
      const hook = execFile(PROGRAM, ["--agent", "opencode"], { timeout: 10_000 }, (_, printed) => resolve(printed))
      hook.stdin.on("error", () => {})
      hook.stdin.end(JSON.stringify({ hook_event_name, session_id, cwd: directory, ...fields }))
    })
      .then((printed) => {
        const { hookSpecificOutput, reason, systemMessage: message } = JSON.parse(printed || "{}")
        if (message) Promise.resolve().then(() => client.tui.showToast({ body: { message, variant: "info" } })).catch(() => {})
        return hookSpecificOutput ?? { reason }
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

  const endTurn = async (id) => {
    const { data: session } = await client.session.get({ path: { id } })
    const { data: messages } = await client.session.messages({ path: { id }, query: { limit: 1 } })
    const { info, parts } = messages.at(-1)
    // Not a subagent's turn, a compaction, or a turn that the user or an error has cut short.
    if (session.parentID || info.summary || info.error || !info.finish || info.finish === "tool-calls") return

    const last_assistant_message = parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n")
    const { reason } = await ask("Stop", id, { last_assistant_message, stop_hook_active: continued.has(id) })
    if (!reason) return
    continued.add(id)
    // Unless they are named, the client goes on with its default agent and model.
    const { agent, providerID, modelID, variant } = info
    const body = { agent, model: { providerID, modelID }, variant, parts: [{ type: "text", text: reason, synthetic: true }] }
    await client.session.promptAsync({ path: { id }, body })
  }

  return {
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") starts.set(properties.info.id, properties.info.parentID ? "subagent" : "startup")
      if (type === "session.compacted") starts.set(properties.sessionID, "compact")
      if (type === "session.idle" && !IS_HEADLESS) await endTurn(properties.sessionID).catch(() => {})
      // A tool that fails fires no hook of its own.
      if (type === "message.part.updated" && properties.part.state?.status === "error") {
        await ask("PostToolUseFailure", properties.part.sessionID, { tool_use_id: call(properties.part).tool_use_id })
      }
    },

    "chat.params": async ({ sessionID, agent }) => {
      // A title is asked for while the first reply is under way.
      if ((agent?.name ?? agent) !== "title") requests.set(sessionID, Date.now())
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const prompt = typed.map((part) => part.text).join("\n")
      const answers = [await briefing(sessionID, message.id)]
      if (parts.every((part) => part.synthetic)) {
        continued.add(sessionID)
      } else {
        continued.delete(sessionID)
        answers.push(await ask("UserPromptSubmit", sessionID, { prompt, prompt_id: message.id }))
      }

      const text = answers.flatMap((answer) => answer.additionalContext ?? []).join("\n")
      // Parts are sorted by their ids.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}k`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    "tool.execute.before": async (input, { args }) => {
      const answer = await ask("PreToolUse", input.sessionID, call(input, args))
      if (answer.permissionDecision) throw new Error(answer.permissionDecisionReason)
    },

    "tool.execute.after": async (input, result) => {
      if (!TOOLS.has(input.tool) || typeof result?.output !== "string") return
      // A compaction in the middle of a turn is followed by no prompt.
      const answers = [starts.get(input.sessionID) ? await briefing(input.sessionID, input.callID) : {}]
      const event = result.metadata?.exit ? "PostToolUseFailure" : "PostToolUse"
      answers.push(await ask(event, input.sessionID, { ...call(input, input.args), tool_response: result.output }))
      for (const { additionalContext } of answers) {
        if (additionalContext) result.output += `\n\n${additionalContext}`
      }
    },
  }
}
