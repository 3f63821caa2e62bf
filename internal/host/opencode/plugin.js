import { spawn } from "node:child_process"

// Runs the launcher for eventName with payload on stdin, and resolves to its output.
function runLauncher(eventName, payload, cwd) {
  const [shellCommand, powerShellCommand] = launchers[eventName]
  const [program, ...args] =
    process.platform === "win32" ? ["powershell", "-NoProfile", "-Command", powerShellCommand] : ["/bin/sh", "-c", shellCommand]
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, stdio: ["pipe", "pipe", "ignore"], windowsHide: true })
    const chunks = []
    child.stdout.on("data", (chunk) => chunks.push(chunk))
    child.on("error", reject)
    child.on("close", (code, signal) => (signal ? reject(new Error(`the launcher received ${signal}`)) : resolve(Buffer.concat(chunks).toString())))
    child.stdin.on("error", () => {}) // a launcher without the binary does not read its input
    child.stdin.end(JSON.stringify(payload))
  })
}

const joinTexts = (...texts) => texts.filter(Boolean).join("\n\n")

// These outlive a plugin instance, because `opencode run` creates a new one to continue after a blocked stop.
const sessions = new Map() // by ID: the event fields of the session, and the state of its turn
const calls = new Map() // by call ID: the responses for a call that has not succeeded yet

export const Hookify = async ({ client, directory }) => {
  const pendingTasks = new Set()
  let serverNames = []

  async function getSession(id) {
    if (!sessions.has(id)) {
      const { parentID, agent } = (await client.session.get({ path: { id } })).data ?? {}
      const fields = parentID ? { session_id: (await getSession(parentID)).fields.session_id, agent_id: id, agent_type: agent ?? "general" } : { session_id: id }
      if (!sessions.has(id)) sessions.set(id, { id, directory, fields })
    }
    return sessions.get(id)
  }

  function showMessage(message) {
    if (process.argv.includes("run")) console.error(message)
    else client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})
  }

  // Resolves to hookify's response: { block, context, message, input, output }. Only an error before a tool call blocks.
  async function raiseEvent(eventName, session, fields) {
    const payload = { hook_event_name: eventName, cwd: directory, model: session.model?.modelID, ...session.fields, ...fields }
    let response
    try {
      response = JSON.parse((await runLauncher(eventName, payload, directory)).trim() || "{}")
    } catch (error) {
      response = { [eventName === "PreToolUse" ? "block" : "message"]: `hookify failed: ${error.message}` }
    }
    if (response.message) showMessage(response.message)
    return response
  }

  function describeCall(tool, callID, args) {
    const server = serverNames.find((name) => tool.startsWith(`${name}_`))
    return { tool_name: server ? `mcp__${server}__${tool.slice(server.length + 1)}` : tool, tool_input: args, tool_use_id: callID }
  }

  function sendText(session, text, options) {
    const body = { agent: session.agent, model: session.model, parts: [{ type: "text", text, synthetic: true }], ...options }
    return client.session.prompt({ path: { id: session.id }, body })
  }

  // Raises the stop event, and continues the session for as long as a hook blocks it.
  async function checkStop(eventName, session) {
    session.isStopping = true
    try {
      for (let isRepeated = false; session.isTurnActive; isRepeated = true) {
        const { block } = await raiseEvent(eventName, session, { stop_hook_active: isRepeated, last_assistant_message: session.lastText ?? "" })
        if (!block || !session.isTurnActive) break
        await sendText(session, block)
      }
    } finally {
      session.isStopping = session.isTurnActive = false
    }
  }

  function trackTask(task) {
    const tracked = task.catch(() => {}).finally(() => pendingTasks.delete(tracked))
    pendingTasks.add(tracked)
  }

  return {
    config: async (config) => {
      serverNames = Object.keys(config.mcp ?? {}).map((name) => name.replace(/[^\w-]/g, "_")).sort((a, b) => b.length - a.length)
    },

    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (parts.length > 0 && parts.every((part) => part.synthetic)) return
      const session = await getSession(sessionID)
      Object.assign(session, { agent: message.agent, model: message.model, lastText: "" })
      if (!session.isStarted) {
        session.isStarted = true
        const history = (await client.session.messages({ path: { id: sessionID }, query: { limit: 1 } })).data
        const response = await raiseEvent(session.fields.agent_id ? "SubagentStart" : "SessionStart", session, { source: history?.length ? "resume" : "startup" })
        session.startContext = response.context
      }
      const prompt = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text).join("\n")
      const response = await raiseEvent("UserPromptSubmit", session, { prompt })
      if (response.block) {
        showMessage(response.block)
        throw new Error(response.block)
      }
      const text = joinTexts(session.startContext, response.context)
      if (text) parts.push({ id: `${parts.at(-1)?.id ?? "prt_"}0`, sessionID, messageID: message.id, type: "text", text, synthetic: true })
      Object.assign(session, { startContext: undefined, isTurnActive: true })
    },

    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const response = await raiseEvent("PreToolUse", await getSession(sessionID), describeCall(tool, callID, args))
      if (response.block) throw new Error(joinTexts(response.block, response.context))
      if (response.input) {
        for (const key of Object.keys(args)) delete args[key] // OpenCode keeps its own reference to args
        Object.assign(args, response.input)
      }
      calls.set(callID, { context: response.context })
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
      if (!result) return
      const subagent = tool === "task" && sessions.get(result.metadata?.sessionId)
      if (subagent && !result.metadata.background) {
        const firstText = subagent.lastText
        await checkStop("SubagentStop", subagent)
        if (subagent.lastText !== firstText) result.output = joinTexts(result.output, subagent.lastText)
      }
      const blocks = result.content // an MCP tool's result
      const output = blocks ? joinTexts(...blocks.map((block) => block.text ?? block.resource?.text)) : result.output
      const fields = { ...describeCall(tool, callID, args), tool_output: output, exit_code: result.metadata?.exit }
      const response = await raiseEvent("PostToolUse", await getSession(sessionID), fields)
      const context = joinTexts(calls.get(callID)?.context, response.context)
      calls.delete(callID)
      if (!blocks) {
        result.output = joinTexts(response.output ?? output, context)
        return
      }
      if (response.output) result.content = [{ type: "text", text: response.output }]
      if (context) result.content.push({ type: "text", text: context })
    },

    // OpenCode has no callback for a tool that throws, so its error is reported before the next model request.
    "experimental.chat.messages.transform": async (_, { messages }) => {
      for (const part of messages.flatMap((message) => message.parts)) {
        const call = part.type === "tool" && part.state.status === "error" && calls.get(part.callID)
        if (!call) continue
        if (!call.error) {
          const fields = { ...describeCall(part.tool, part.callID, part.state.input), error: part.state.error }
          const response = await raiseEvent("PostToolUseFailure", await getSession(part.sessionID), fields)
          call.error = joinTexts(response.output ?? part.state.error, call.context, response.context)
        }
        part.state.error = call.error
      }
    },

    "experimental.text.complete": async ({ sessionID }, { text }) => {
      const session = await getSession(sessionID)
      session.lastText = text
    },

    event: async ({ event: { type, properties } }) => {
      const session = sessions.get(properties?.sessionID)
      if (!session || session.fields.agent_id) return
      if (type === "session.error") session.isTurnActive = false // also when the user interrupts
      if (type === "session.idle" && !session.isStopping) trackTask(checkStop("Stop", session))
      if (type === "session.compacted") {
        trackTask(raiseEvent("SessionStart", session, { source: "compact" }).then(({ context }) => context && sendText(session, context, { noReply: true })))
      }
    },

    dispose: async () => {
      await Promise.all(pendingTasks)
      for (const session of sessions.values()) {
        if (!session.isStarted || session.fields.agent_id || session.directory !== directory) continue
        session.isStarted = false
        await raiseEvent("SessionEnd", session, { reason: "other" })
      }
    },
  }
}
