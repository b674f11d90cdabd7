import sqlite3

with sqlite3.connect("port.db") as database:
    database.execute("create table ships (id integer primary key, name text, port text, tonnes integer)")
    ships = [(i, f"Petrel {i}", ["Dover", "Calais", "Ostend"][i % 3], 1000 + i * 7919 % 9000) for i in range(1, 41)]
    database.executemany("insert into ships values (?, ?, ?, ?)", ships)
