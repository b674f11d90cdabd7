import json

from django.http import JsonResponse
from django.shortcuts import render
from django.urls import path

SECRET_KEY = "for the corpus"
DEBUG = True
ROOT_URLCONF = "shop"
INSTALLED_APPS = ["django.contrib.staticfiles"]
STATIC_URL = "/static/"
STATICFILES_DIRS = ["static"]
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "DIRS": ["templates"]}]

PRODUCTS = [{"name": "Kettle", "price": 1200}, {"name": "Teapot", "price": 2450}]


def products(request):
    rows = [{"name": product["name"], "price": product["price"] / 100} for product in PRODUCTS]
    return render(request, "shop.html", {"products": rows})


def order(request):
    count = json.loads(request.body)["count"]
    return JsonResponse({"count": count}, status=200 if count > 0 else 400)


urlpatterns = [
    path("", products, name="shop"),
    path("cart", lambda request: render(request, "cart.html"), name="cart"),
    path("help", lambda request: render(request, "help.html"), name="help"),
    path("api/order", order),
]
