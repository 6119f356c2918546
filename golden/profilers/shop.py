import time


def price(count):
    return sum(number * number for number in range(count))


def checkout():
    for _ in range(60):
        price(60000)


checkout()
time.sleep(0.2)
