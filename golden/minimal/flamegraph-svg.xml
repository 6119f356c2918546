<svg>
<g id="frames">
<g><title>all (777 samples, 100%)</title><rect x="10" y="50" width="100"/></g>
<g><title>§ (7 samples, 0.90%)</title><rect x="10" y="34" width="0.9"/></g>
</g>
</svg>
