openapi: 3.0.3
info: { title: Harbour API, version: "1.0", description: Lists and registers **ships**. }
security: [{ key: [] }]
paths:
  /ships.json:
    get:
      summary: List the ships
      parameters:
        - { name: port, in: query, schema: { type: string, enum: [Dover, Calais] } }
        - { name: limit, in: query, schema: { type: integer } }
      responses:
        "200": { description: The ships, content: { application/json: { schema: { $ref: "#/components/schemas/Ship" } } } }
    post:
      summary: Register a ship
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Ship" } } } }
      responses:
        "200": { description: Registered }
components:
  securitySchemes:
    key: { type: apiKey, in: header, name: X-Key }
  schemas:
    Ship: { type: object, required: [name], properties: { name: { type: string }, tonnes: { type: integer } } }
