// Branches, callbacks and async code, of which some parts run.
const log = [];

function grade(score) {
  if (score > 90) {
    return "top";
  } else if (score > 50) {
    log.push("passed é😀");
    return "pass";
  }
  log.push("failed");
  return "fail";
}

function kind(value) {
  switch (typeof value) {
    case "string":
      log.push("text");
    // falls through
    case "number":
      log.push("plain");
      break;
    case "object":
      log.push("object");
      break;
    default:
      log.push("other");
  }
  return value;
}

function firstEven(numbers) {
  for (const number of numbers) {
    if (number % 2) {
      continue;
    }
    return number;
  }
  log.push("none");
  return null;
}

function parse(text) {
  try {
    const value = JSON.parse(text);
    log.push("parsed");
    return value;
  } catch {
    log.push("invalid");
  } finally {
    log.push("tried");
  }
  return undefined;
}

function refuse(value) {
  if (!value) {
    throw new Error("empty");
  }
  log.push("accepted");
}

function* count() {
  yield 1;
  log.push("second");
  yield 2;
  log.push("third");
}

class Basket {
  add(item) {
    log.push(item);
    return this;
  }
  empty() {
    log.length = 0;
  }
}

async function load(works) {
  try {
    await (works ? Promise.resolve() : Promise.reject(new Error("down")));
    log.push("loaded");
  } catch {
    log.push("retry");
    await new Promise((resolve) => setTimeout(resolve, 900));
    setTimeout(() => {
      log.push("much later");
    }, 600_000);
    [].forEach((item) => {
      log.push(item);
    });
  }
}

async function stuck() {
  log.push("waiting");
  await new Promise(() => {});
  log.push("never");
}

async function main() {
  grade(60);
  kind("a");
  firstEven([1, 2, 3]);
  parse("{");
  try {
    refuse("");
    log.push("unreached");
  } catch {
    log.push("refused");
  }
  const counter = count();
  counter.next();
  counter.next();
  new Basket().add("tea");
  [1].forEach((item) => {
    log.push(item);
  });
  while (log.length > 100) {
    log.pop();
  }
  void stuck();
  await load(false);
  Promise.resolve()
    .then(() => {
      document.body.append("done");
    })
    .catch(() => {
      log.push("unexpected");
    });
}

void main();
