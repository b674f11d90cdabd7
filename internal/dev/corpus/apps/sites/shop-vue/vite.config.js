import vue from "@vitejs/plugin-vue";

const api = { name: "api", configureServer: (server) => void server.middlewares.use("/api/order", (_, answer) => answer.end("{}")) };

export default { plugins: [vue(), api] };
