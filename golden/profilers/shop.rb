require 'json'
require 'stackprof'

def price(count) = (1..count).sum { |number| number * number }
def checkout = 40.times { price(40_000) }

puts JSON.generate(StackProf.run(mode: :cpu, raw: true) { checkout })
