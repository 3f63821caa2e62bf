# Checks that its input is one JSON value. Run it with LC_ALL=C.

function report_error(reason) {
  print "line " NR ": " reason
  failed = 1
  exit 1
}

function end_value() { expected = depth ? "comma" : "end" }

function consume_token(token,    closes) {
  closes = depth && token == closer[depth]
  if (closes && (expected == "comma" || last == "{" || last == "[")) { depth--; end_value() }
  else if (expected == "comma" && token == ",") expected = closer[depth] == "}" ? "key" : "value"
  else if (expected == "key" && token == STRING) expected = "colon"
  else if (expected == "colon" && token == ":") expected = "value"
  else if (expected == "value" && token == "{") { closer[++depth] = "}"; expected = "key" }
  else if (expected == "value" && token == "[") closer[++depth] = "]"
  else if (expected == "value" && (token == STRING || token == SCALAR)) end_value()
  else report_error(expected == "end" ? "unexpected text after the JSON value" : "expected a " expected)
  last = token
}

BEGIN {
  STRING = "\001"; SCALAR = "\002"; expected = "value"
  hex = "[0-9a-fA-F]"
  string = "\"([^\"\\\\\001-\037]|\\\\[\"\\\\/bfnrt]|\\\\u" hex hex hex hex ")*\""
}

NR == 1 { sub(/^\357\273\277/, "") }

# Each token becomes one character.
{
  if (index($0, STRING) || index($0, SCALAR)) report_error("a control character must be escaped")
  gsub(string, STRING)
  gsub(/true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?/, SCALAR)
  gsub(/[ \t\r]/, "")
  count = split($0, tokens, "")
  for (i = 1; i <= count; i++) consume_token(tokens[i])
}

END {
  if (failed) exit 1
  if (expected != "end") report_error("unexpected end of the JSON value")
  print "valid JSON"
}
