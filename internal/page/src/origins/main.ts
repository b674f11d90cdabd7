// Finds where an element came from. It runs in the app's own world, since only that sees what frameworks note on their nodes.
export { handlersOf, pathOf, wrappedIn } from "./handlers";
export { componentsOf, dataOf, makersOf } from "./makers";
export { styleFactsOf } from "./styles";
