import sys

import django
from django.contrib.auth import get_user_model
from django.core.management import call_command

django.setup()
call_command("migrate")
users = get_user_model().objects
users.create_superuser(sys.argv[1], "ada@shop.test", sys.argv[2])
for i, name in enumerate(["brunel", "curie", "darwin", "euler", "faraday", "gauss", "hopper"]):
    users.create_user(name, name + "@shop.test", last_name=name.title(), is_staff=i % 2 == 0).groups.create(name=f"Crew {i}")
